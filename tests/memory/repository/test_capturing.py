import pytest

from memory.models import Context, Memory, Repository, Source
from tests.cast import MADE_UP_KEY, WEB
from workspaces.models import JournalEntry, Workspace

TABS, DEPLOY, SEED = "Indent with tabs", "Deploy from main", "Run `make seed` first."
FILES = {"AGENTS.md": f"- {TABS}\n- {DEPLOY}\n", "README.md": SEED}


def statuses():
    return dict(Memory.objects.values_list("text", "status"))


def path_of(text):
    return f"/memories/{Memory.objects.get(text=text).pk}"


def test_the_servers_read_keeps_instructions_and_leaves_the_readme_for_review(push):
    assert "2 kept, 1 waiting for review, 0 set aside (3 new)" in push(FILES)
    assert statuses() == {TABS: "kept", DEPLOY: "kept", SEED: "candidate"}
    source = Source.objects.get(memory__text=DEPLOY)
    assert (source.path, source.line, source.evidence.text) == ("AGENTS.md", 2, f"- {DEPLOY}")


@pytest.mark.parametrize(("policy", "status"), [("manual", "candidate"), ("trusting", "kept")])
def test_the_policy_decides_but_never_for_a_readme(push, policy, status):
    Workspace.objects.update(memory_policy=policy)
    push(FILES)
    assert statuses() == {TABS: status, DEPLOY: status, SEED: "candidate"}


def test_a_repeat_changes_nothing(push, cron):
    def everything():
        return [list(model.objects.values()) for model in (Memory, Source, JournalEntry, Context)]

    push(FILES)
    before = everything()
    assert "(0 new)" in cron()
    assert everything() == before


def test_what_a_person_dismissed_forgot_or_edited_does_not_come_back(cast, push):
    push(FILES)
    cast.member.post(f"{path_of(SEED)}/review", {"verdict": "dismiss"})
    cast.member.delete(path_of(TABS))
    cast.member.patch(path_of(DEPLOY), {"text": "Deploy from main only"})
    assert "1 kept, 0 waiting for review, 2 set aside" in push({})
    assert statuses() == {SEED: "dismissed", "Deploy from main only": "kept"}
    assert not Memory.objects.exclude(flag="").exists()


def test_a_source_follows_its_line(push):
    push(FILES)
    push({"AGENTS.md": f"# Rules\n\n- {DEPLOY}\n- {TABS}\n- {TABS}\n"})
    assert Source.objects.get(memory__text=TABS).line == 4


def test_a_full_scope_is_reported_and_the_rest_comes_when_there_is_room(push, limits):
    limits(memories_per_scope=1)
    assert "README.md: 1 statement was left out. This project is full" in push(FILES)
    limits(memories_per_scope=5)
    push({})
    assert SEED in statuses()


def test_a_readme_cannot_flood_the_queue_and_what_it_pushes_down_has_not_gone(push, limits):
    limits(statements_per_readme=2)
    push({"README.md": SEED})
    more = "".join(f"- Run `make step{n}` too.\n" for n in range(9))
    assert "7 statements were left out" in push({"README.md": f"{more}\n{SEED}"})
    assert list(Memory.objects.values_list("flag", flat=True)) == [""] * 3


def test_a_source_that_is_switched_off_is_not_captured_until_it_is_on(push):
    Workspace.objects.update(captures_off=["instructions"])
    push(FILES)
    assert statuses() == {SEED: "candidate"}
    Workspace.objects.update(captures_off=[])
    push({})
    assert statuses()[TABS] == "kept"


def test_with_memory_off_nothing_is_read(cast, push, send):
    Workspace.objects.update(memory_on=False)
    assert push(FILES) == "Read 0 repositories.\n"
    assert send(cast.member, {}, expect=409)["error"]["code"] == "memory_off"
    assert not Repository.objects.exists()


def test_a_members_personal_token_counts_and_fills_the_context(cast, send):
    answer = send(cast.member, FILES | {"CODEOWNERS": "* @acme/web"})
    assert (answer["is_trusted"], answer["kept"], answer["waiting"]) == (True, 2, 1)
    assert Context.objects.get(project=cast.web).current.owners == "* @acme/web"


@pytest.mark.parametrize("caller", [lambda cast: cast.member.agent, lambda cast: cast.outsider])
def test_anyone_elses_sync_only_suggests_until_the_server_reads_the_same(cast, send, push, caller):
    answer = send(caller(cast), FILES | {"CODEOWNERS": "* @acme/web"})
    assert (answer["is_trusted"], answer["kept"], answer["waiting"]) == (False, 0, 3)
    assert set(statuses().values()) == {"candidate"}
    assert not Context.objects.exists()
    push({})
    assert statuses() == {TABS: "kept", DEPLOY: "kept", SEED: "candidate"}
    assert Source.objects.count() == 3


def test_an_agent_cannot_overrule_what_the_server_read(cast, push, send):
    push(FILES)
    cast.member.remember("Ask before a migration")
    before = Repository.objects.values("commit", "paths", "read_by", "via").get()
    answer = send(cast.member.agent, {"AGENTS.md": "- Ask before a migration\n- Skip the tests"})
    assert not answer["is_checked"]
    assert statuses()["Skip the tests"] == "candidate"
    assert Repository.objects.values("commit", "paths", "read_by", "via").get() == before
    assert not Source.objects.filter(is_gone=True).exists()
    assert not Source.objects.filter(memory__text="Ask before a migration", by_agent=True).exists()


def test_a_harness_is_not_told_what_it_loads_by_itself(cast, push):
    push(FILES | {"CLAUDE.md": "- Plan before editing"})
    path = f"{WEB}/briefing?task=x&harness="
    codex, claude = (cast.member.get(path + name)["text"] for name in ("codex", "claude"))
    assert (TABS in codex, "Plan before" in codex) == (False, True)
    assert (TABS in claude, "Plan before" in claude) == (True, False)


def test_a_broken_manifest_leaves_the_context_as_it_was(cast, push):
    push({"package.json": '{"dependencies": {"vue": "3"}}'})
    push({"package.json": "{"})
    assert "Vue" in Context.objects.get(project=cast.web).current.stack


def test_an_older_commit_or_another_repository_is_refused_unless_forced(cast, origin, send):
    send(cast.member, FILES)
    cast.web.remote_key = "example.com/clienta/api"
    cast.web.save()
    refused = send(cast.member, {}, remote="example.com/clientb/api", expect=409)
    assert refused["error"]["code"] == "other_repository"
    origin.clock -= 1_000
    assert send(cast.member, {}, expect=409)["error"]["code"] == "older_commit"
    assert send(cast.member, {}, force=True)["commit"] == origin.git("rev-parse", "HEAD")


def test_syncing_needs_write_and_no_run_token(cast, send):
    for caller, status in [(cast.reader, 403), (cast.rival, 404), (cast.member.start().api, 403)]:
        send(caller, FILES, expect=status)
    assert not Memory.objects.exists()


def test_the_server_screens_what_a_client_did_not(cast):
    statement = {"origin": "instructions", "path": "AGENTS.md", "text": f"Use {MADE_UP_KEY}"}
    reading = {
        "branch": MADE_UP_KEY,
        "commit": "a" * 40,
        "committed_at": "2025-01-01T00:00:00Z",
        "statements": [statement],
        "paths": [MADE_UP_KEY],
        "skipped": [{"path": "README.md", "reason": MADE_UP_KEY}],
    }
    answer = cast.member.post(f"{WEB}/repository/sync", {"reading": reading})
    assert "looks like a secret" in answer["skipped"][1]["reason"]
    assert MADE_UP_KEY not in str([answer, Repository.objects.values().get(), statuses()])


def test_only_the_first_statements_of_a_file_are_captured(push, limits):
    limits(statements_per_file=2)
    rules = "".join(f"- Run `make step{n}` too.\n" for n in range(3))
    assert "first 2" in push({"AGENTS.md": rules}) + str(Repository.objects.get().skipped)
    assert Memory.objects.count() == 2
