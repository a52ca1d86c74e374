"""What meets each limit. A new limit takes a line in one of these tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from agents.models import Run
from memory.models import Note, Source
from sessions.models import Entry, Session
from tests.everywhere.routes import API, PAGES, SANDBOX_TOOLS, TOOLS
from tests.everywhere.routes.knowledge import READING
from tests.everywhere.routes.lines import Route
from tests.everywhere.routes.workflows import FILE
from tests.memory.notes.zips import zipped
from tests.sessions.transcripts.claude_rows import jsonl, user

FULL = 10_000_000  # characters, which just fit a request
MANY = 100_000


def route(method, ending):
    return next(r for r in API + PAGES if r.method == method and r.path.endswith(ending))


def tool(name):
    return next(each for each in TOOLS + SANDBOX_TOOLS if each.tool == name)


REPORT, RECORD = route("POST", "/report"), route("POST", "{project}/sessions")
MEMORY, NOTE = route("POST", "{project}/memory"), route("PUT", "/notes/{note}")
SETTINGS, AGENT = route("PATCH", "/run-settings"), route("PATCH", "/agents/{agent}")
WORKFLOW, DECISION = route("PUT", "/workflows/{workflow}"), route("POST", "/decisions")
SYNC, UPLOAD = route("POST", "/repository/sync"), route("POST", "/sessions/upload/")
VARIABLE, IMPORT = route("PUT", "/variables/{variable}"), route("POST", "/note-imports")


@dataclass(frozen=True)
class Case:
    route: Route
    make: Callable  # from a size to the fields that have it, or to a zip
    far: int = FULL
    stored: Callable | None = None  # from the answer to what was kept, for what is cut

    def request(self, size):
        made = self.make(size)
        if self.route.zip:
            return replace(self.route, zip=made)
        return replace(self.route, body=self.route.body | made)


@lru_cache(maxsize=1)
def words(length):
    return ("ab " * (length // 3 + 1))[: length - 1] + "c"


def text(route, field, **options):
    return Case(route, lambda length: {field: words(length)}, **options)


def items(route, field, item, *, far=MANY):
    return Case(route, lambda count: {field: [item] * count}, far)


def reading(field, item):
    return Case(SYNC, lambda count: {"reading": READING | {field: [item] * count}}, MANY)


def workflow(make, *, far):
    return Case(WORKFLOW, lambda size: {"text": f"name: nightly\n{make(size)}"}, far)


def nodes(count, more=""):
    return "nodes:\n" + "".join(f"- {{id: n{n}, run: make}}\n" for n in range(count)) + more


def recalling(count):
    return f"nodes: [{{id: a, prompt: Go, memory: {{recall: {{query: b, limit: {count}}}}}}}]"


def upload(make, *, far):
    return Case(UPLOAD, lambda size: {"files": make(size)}, far)


def prompts(count):
    return jsonl([user("Go")]) + b"".join(
        b'{"type": "user", "uuid": "%d", "message": {"content": "Go"}}\n' % number
        for number in range(count - 1)
    )


def notes_of(size):
    """A thousandth as large when zipped."""
    whole, rest = divmod(size, 200_000)
    return zipped({f"{n}.md": bytes(200_000) for n in range(whole)} | {"z.md": bytes(rest)})


# Past it comes a refusal that has its number.
REFUSED = {
    "request_bytes": Case(REPORT, lambda size: {"more": "x" * size}, 3 * FULL),
    "json_values": items(route("POST", "/device/code"), "more", [], far=2_500_000),
    "list_items": items(route("PUT", "/context"), "uses", 7, far=400_000),
    "query_chars": text(tool("recall"), "query"),
    "key_chars": text(REPORT, "key"),
    "sessions_per_call": items(route("POST", "/sessions/batch"), "sessions", {}),
    "entries_per_call": items(REPORT, "entries", {"kind": "message", "text": ""}),
    "usage_per_call": items(REPORT, "usage", {"key": "a"}),
    "items_per_uploaded_file": upload(prompts, far=99_000),
    "rows_per_upload": upload(lambda count: b"{}" * count, far=1_400_000),
    "values_per_upload": upload(lambda count: b"\n" * count, far=FULL),
    "steps_per_report": items(REPORT, "steps", "Go", far=400_000),
    "message_chars": text(route("POST", "/messages"), "text"),
    "learned_per_report": items(REPORT, "learned", {"text": "a"}),
    "tasks_per_plan": items(tool("propose_tasks"), "tasks", {"title": "a"}),
    "task_chars": text(route("POST", "/tasks"), "description"),
    "variable_chars": text(VARIABLE, "value"),
    "instruction_chars": text(AGENT, "instructions"),
    "command_chars": Case(SETTINGS, lambda length: {"checks": [words(length)]}),
    "setup_chars": text(SETTINGS, "setup"),
    "checks": items(SETTINGS, "checks", "make", far=1_000),
    "revisions": Case(SETTINGS, lambda count: {"most_revisions": count}, 10**12),
    "seed_chars": Case(
        route("POST", "{project}/runs"),
        lambda length: {"managed": True, "kind": "chat", "seed": words(length)},
    ),
    "workflow_bytes": text(WORKFLOW, "text"),
    "workflow_depth": workflow(
        lambda depth: f"a: {'[' * (depth - 1)}{']' * (depth - 1)}", far=45_000
    ),
    "workflow_nodes": workflow(nodes, far=4_000),
    "workflow_inputs": workflow(
        lambda count: nodes(1, "inputs:\n" + "".join(f" i{n}: a\n" for n in range(count))),
        far=9_000,
    ),
    "workflow_recalled": workflow(recalling, far=10**4_000),
    "workflow_input_chars": Case(
        route("POST", "{workflow}/start"), lambda length: {"inputs": {"name": words(length)}}
    ),
    "memory_chars": text(MEMORY, "text"),
    "verdicts_per_call": items(route("POST", "/memory/review"), "ids", "a"),
    "review_chars": text(route("POST", "/reviews"), "text"),
    "notebook_chars": text(route("PUT", "/notebook"), "text"),
    "note_chars": text(NOTE, "text"),
    "front_matter_chars": Case(
        NOTE, lambda length: {"text": f"---\na: {words(length - 4)}\n---\n"}, 199_000
    ),
    "vault_files": Case(IMPORT, lambda count: zipped({f"{n:x}": "" for n in range(count)}), MANY),
    "vault_bytes": Case(IMPORT, notes_of, 2**28),
    "decision_chars": text(DECISION, "decision"),
    "decision_background_chars": text(DECISION, "rationale"),
    "context_field_chars": text(route("PUT", "/context"), "stack", far=64_000),
    "repository_paths": reading("paths", "a"),
    "repository_files": reading("skipped", {"path": "a", "reason": "b"}),
    "repository_statements": reading("statements", READING["statements"][0]),
}


def links(count):
    return {"text": "".join(f"[[{number:x}]]" for number in range(count))}


def the_run(world):
    return Run.objects.get(pk=world.runs["web run"]["id"])


# No more than this is kept.
CUT = {
    "entry_chars": Case(
        REPORT,
        lambda length: {"entries": [{"kind": "message", "text": words(length)}]},
        stored=lambda world: Entry.objects.latest("pk").text,
    ),
    "title_chars": text(RECORD, "title", stored=lambda world: Session.objects.get(key="new").title),
    "step_chars": Case(
        REPORT,
        lambda length: {"steps": [words(length)]},
        stored=lambda world: the_run(world).current_step,
    ),
    "steps_kept": replace(
        items(REPORT, "steps", "Go", far=5_000), stored=lambda world: the_run(world).steps.all()
    ),
    "evidence_chars": Case(
        REPORT,
        lambda length: {"learned": [{"text": "Carts expire.", "evidence": words(length)}]},
        stored=lambda world: Source.objects.get(memory__text="Carts expire.").evidence.text,
    ),
    "links_per_note": Case(
        NOTE,
        links,
        24_000,
        stored=lambda world: Note.objects.get(text__startswith="[[0]]").references.all(),
    ),
}


def anew(route, child, **body):
    return replace(route, path=route.path.replace(child, "NEW"), body=body)


# With the limit at 0, this is refused.
COUNTED = {
    "variables": anew(VARIABLE, "{variable}", value="a-new-value"),
    "memories_per_scope": MEMORY,
    "notes_per_workspace": anew(NOTE, "{note}", text="Log in JSON."),
    "workflows_per_project": anew(WORKFLOW, "{workflow}", text=FILE.format("NEW")),
    "waiting_note_changes": tool("append_to_note"),
    "requests_per_run": tool("ask_agent"),
}

# These bound what the server itself does or fetches, or need a set-up of their own. By their test.
ELSEWHERE = {
    "requests_per_minute": "each_token_has_its_own_rate_limit",
    "page_size": "a_page_is_no_longer_than_the_limit",
    "provider_keys": "a_workspace_holds_a_limited_number_of_keys",
    "proposed_decisions": "a_full_project_takes_no_more_proposals",
    "runs_per_workspace": "a_workspace_has_only_so_many_at_once_and_a_pull_request_one",
    "runs_per_worker": "an_idle_conversation_gives_its_place_to_work_that_waits",
    "run_minutes": "a_run_that_passes_the_time_cap_fails",
    "check_output_chars": "long_output_keeps_its_start_and_more_of_its_end_in_whole_lines",
    "test_seconds": "an_agent_that_says_nothing_or_hangs_fails",
    "chat_idle_seconds": "an_idle_sandbox_is_released_and_needs_nobody",
    "resumed_chars": "any_finished_session_resumes_and_an_archived_one_after_restoring",
    "saved_session_bytes": "too_much_to_save_is_said_and_the_transcript_serves",
    "saved_session_days": "a_saved_session_expires",
    "workflows_per_run": "a_run_starts_only_so_many_and_none_twice",
    "briefing_memory_chars": "only_whole_items_fit_and_the_rest_are_counted",
    "briefing_context_chars": "it_stays_in_its_budget_with_whole_items",
    "briefing_matches": "only_so_many_matches_come_before_the_most_recently_used",
    "briefing_notes_chars": "when_lines_do_not_fit_a_run_gets_the_newest_and_a_count",
    "history_per_search": "only_the_newest_summaries_and_chat_are_searched",
    "outbound_seconds": "an_answer_that_trickles_is_given_up",
    "outbound_bytes": "a_long_answer_is_cut",
    "github_pages": "a_long_list_is_cut_and_the_page_says_so",
    "github_page_bytes": "an_answer_past_the_limit_is_not_read",
    "github_write_seconds": "writes_are_spaced",
    "github_comment_seconds": "the_next_write_waits_for_its_turn_and_for_a_rate_limit",
    "fetch_seconds": "a_host_that_hangs_is_given_up",
    "fetch_bytes": "a_download_past_the_limit_is_given_up",
    "repository_commits": "only_recent_commits_are_searched_for_what_has_left",
    "repository_file_bytes": "a_file_that_cannot_be_read_is_named_with_the_cause",
    "repository_file_lines": "a_file_that_cannot_be_read_is_named_with_the_cause",
    "statements_per_file": "only_the_first_statements_of_a_file_are_captured",
    "statements_per_readme": "a_readme_cannot_flood_the_queue_and_what_it_pushes_down_has_not_gone",
    "checkout_seconds": "a_fetch_that_hangs_is_given_up",
    "checkout_bytes": "a_clone_past_the_limit_is_given_up",
    "taken_bytes": "work_past_the_limit_stays_in_until_it_is_made_smaller",
    "diff_chars": "the_diff_is_the_branchs_own_and_is_cut_at_whole_files",
    "diff_files": "the_diff_is_the_branchs_own_and_is_cut_at_whole_files",
}
