"""What teammates see of a hooked session."""

from concurrent.futures import ThreadPoolExecutor

from tests.agents.hook.conftest import every_harness
from tests.server import WATCHKEEP, eventually
from tests.sessions.transcripts import claude_rows as rows


@every_harness
def test_a_run_spans_turns_until_its_harness_exits(laptop):
    def state():
        [run] = laptop.runs
        return run["state"]

    laptop.start()
    assert state() == "waiting"
    laptop.prompt("Fix the cart")
    laptop.before("make test")
    assert state() == "running"
    laptop.after("make test")
    laptop.turn_end()
    assert state() == "waiting"
    laptop.prompt("Thanks")
    laptop.end()

    [run] = laptop.runs
    assert (run["state"], run["origin"], run["prompt"]) == ("done", "attached", "Fix the cart")
    assert laptop.steps() == ["Was asked: Fix the cart", "Ran make test", "Was asked: Thanks"]


def test_a_question_to_its_person_shows_as_waiting(laptop):
    laptop.before("rm -r build")
    laptop.hook("Notification", notification_type="permission_prompt")
    assert laptop.runs[0]["state"] == "waiting"

    laptop.after("rm -r build")
    laptop.hook("Notification", notification_type="agent_completed")
    assert laptop.runs[0]["state"] == "running"


def test_an_interrupted_turn_waits_for_its_person_and_is_not_kept_going(laptop):
    laptop.edit()

    assert (laptop.hook("Interrupt"), laptop.runs[0]["state"]) == ({}, "waiting")


def test_new_rows_follow_with_subagents_and_an_import_is_the_same_session(laptop):
    conversation = rows.in_session(rows.conversation(), laptop.session_id)
    rows.write_transcript(laptop.transcript, conversation[:2])
    laptop.prompt()
    eventually(laptop.entries)

    rows.write_transcript(laptop.transcript, conversation)
    delegated = [rows.assistant([rows.text("From a subagent")], usage=rows.tokens(output=7))]
    rows.write_transcript(
        laptop.transcript.with_suffix("") / "subagents" / "agent-a1.jsonl",
        rows.by_subagent(rows.in_session(delegated, laptop.session_id), "a1"),
    )
    laptop.end()
    eventually(lambda: "From a subagent" in laptop.entries())
    laptop.settle()
    [hooked] = laptop.sessions
    assert hooked["usage"]["output"] == laptop.runs[0]["usage"]["output"] == 57

    assert (
        laptop.execute([WATCHKEEP, "import", laptop.transcript, "--project", "acme/web"]).returncode
        == 0
    )
    [imported] = laptop.sessions
    assert (imported["entry_count"], imported["usage"]) == (hooked["entry_count"], hooked["usage"])


def test_the_branch_the_commits_and_the_diagnostics_are_noted(laptop):
    laptop.git("commit", "--allow-empty", "--message", "Before the run")
    laptop.start()
    laptop.git("switch", "--create", "fix-cart")
    laptop.git("commit", "--allow-empty", "--message", "Round once")
    laptop.after("git commit", permission_mode="plan")
    laptop.settle()

    assert laptop.entries() == ["Committed: Round once"]
    assert laptop.entries("commit") == [laptop.git("rev-parse", "HEAD")]
    facts = laptop.server.dev.get(f"/sessions/{laptop.sessions[0]['id']}/diagnostics")
    assert (facts["branch"], facts["mode"], facts["request_in_flight"]) == (
        "fix-cart",
        "plan",
        "yes",
    )
    assert (facts["model"], facts["skills"]) == ("unknown", [])


def test_nothing_leaves_a_repository_that_was_never_enrolled(laptop):
    laptop.git("remote", "set-url", "origin", "git@example.com:other/web.git")

    assert [laptop.start(), laptop.prompt(), laptop.end()] == [{}] * 3
    assert laptop.sessions == []
    assert not (laptop.home / ".watchkeep" / "sessions").exists()


def test_a_session_that_wanders_into_an_enrolled_repository_stays_unseen(laptop):
    laptop.environment["CLAUDE_PROJECT_DIR"] = str(laptop.home)
    laptop.before()

    assert laptop.sessions == []


def test_the_environment_alone_enrols_a_folder(laptop, server):
    (laptop.home / ".watchkeep" / "config.json").unlink()
    laptop.environment |= {
        "WATCHKEEP_URL": server.url,
        "WATCHKEEP_TOKEN": server.tokens["laptop"],
        "WATCHKEEP_PROJECT": "acme/web",
    }
    laptop.after("ls")

    assert laptop.steps() == ["Ran ls"]


def test_nothing_of_another_repository_is_sent_with_an_enrolled_session(laptop, tmp_path):
    private = tmp_path / "private"
    laptop.git("init", str(private))
    history = rows.in_session([rows.user("Private work", cwd=str(private))], laptop.session_id)
    rows.write_transcript(laptop.transcript, history)
    laptop.environment["CLAUDE_PROJECT_DIR"] = str(laptop.repository)

    laptop.before(cwd=str(private))
    laptop.git("-C", str(private), "commit", "--allow-empty", "--message", "Private commit")
    laptop.turn_end(cwd=str(private))
    laptop.settle()
    assert laptop.entries() == []


def test_hooks_at_the_same_time_lose_no_step_and_give_a_message_once(laptop):
    laptop.prompt()
    laptop.server.dev.post(f"{laptop.run_path}/messages", {"text": "Only once"})

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(laptop.after, ["a", "b", "c", "d"]))
    replies.append(laptop.turn_end())
    laptop.settle()
    assert sorted(laptop.steps()[1:]) == ["Ran a", "Ran b", "Ran c", "Ran d"]
    assert str(replies).count("Only once") == 1


def test_disconnecting_ends_the_open_run(laptop):
    laptop.prompt()
    laptop.settle()

    assert laptop.execute([WATCHKEEP, "disconnect"]).returncode == 0
    assert (laptop.runs[0]["status"], laptop.steps()[-1]) == (
        "done",
        "Its machine was disconnected",
    )


def test_steps_name_files_from_the_repositorys_root_and_hide_the_home_folder(laptop):
    source = laptop.repository / "src"
    source.mkdir()
    for file in source / "cart.py", laptop.home / "notes.md":
        laptop.before(tool_name="Write", tool_input={"file_path": str(file)}, cwd=str(source))

    assert laptop.steps() == ["Wrote src/cart.py", "Wrote ~/notes.md"]
