"""`watchkeep import` with no path: the history of enrolled repositories, and nothing else."""

from hashlib import sha256
from pathlib import Path

import pytest

from agents.connector.enrolment import write_config
from tests.agents.connector.stand_in import TOKEN, error
from tests.sessions.transcripts import codex_rows, gemini_rows
from tests.sessions.transcripts.claude_rows import row, user, write_transcript


@pytest.fixture(autouse=True)
def code(clean_environment, stand_in, monkeypatch, tmp_path):
    """web and api are enrolled, and diary is not."""
    for name in "WATCHKEEP_URL", "WATCHKEEP_TOKEN", "WATCHKEEP_PROJECT":
        monkeypatch.delenv(name)
    for name in "web", "api", "diary":
        (tmp_path / name / ".git").mkdir(parents=True)
        (tmp_path / name / ".git/config").write_text(
            f'[remote "origin"]\nurl = git@example.com:acme/{name}.git\n'
        )
    repositories = [
        {
            "url": stand_in.url,
            "project": f"acme/{name}",
            "remote": f"example.com/acme/{name}",
            "folder": str(tmp_path / name),
        }
        for name in ("web", "api")
    ]
    write_config({"servers": {stand_in.url: {"token": TOKEN}}, "repositories": repositories})
    monkeypatch.chdir(tmp_path / "web")
    return tmp_path


def claude(name, *, folder, extra=(), home=".claude"):
    rows = [user("Hi", sessionId=name, cwd=str(folder)), *extra]
    return write_transcript(Path.home() / home / "projects/any" / f"{name}.jsonl", rows)


def codex(name, *, folder, remote="", home=".codex"):
    header = codex_rows.header(name, cwd=str(folder), git={"repository_url": remote})
    path = Path.home() / home / f"sessions/2026/01/05/rollout-{name}.jsonl"
    write_transcript(path, [header, codex_rows.said("Hi")])


def gemini(name, *, folder, home=".gemini", by_hash=False):
    place = Path.home() / home / "tmp" / (sha256(bytes(folder)).hexdigest() if by_hash else name)
    write_transcript(
        place / "chats/session-1.jsonl", [gemini_rows.header(name), gemini_rows.user("Hi")]
    )
    if not by_hash:
        (place / ".project_root").write_text(str(folder))


def projects(stand_in):
    """The project that each session was sent to, by its id."""
    return {
        request.content.decode().split('"')[3].partition(":")[2]: request.path.split("/")[-2]
        for request in stand_in.requests
    }


def test_each_session_goes_to_its_own_repositorys_project(run_import, stand_in, code):
    claude("a", folder=code / "web")
    claude("b", folder=code / "api/.claude/worktrees/gone")
    codex("c", folder="/on/another/disk", remote="https://ada:pw@example.com/acme/api.git")
    codex("d", folder=code / "web")
    gemini("e", folder=code / "api")
    gemini("f", folder=code / "web", by_hash=True)
    assert run_import().status == 0
    assert projects(stand_in) == dict(
        zip("abcdef", ["web", "api", "api", "web", "api", "web"], strict=True)
    )


@pytest.mark.parametrize("given", [[], ["--project", "acme/web"], ["~"]])
def test_nothing_of_a_repository_that_was_never_enrolled_is_sent(run_import, stand_in, code, given):
    claude("a", folder=code / "diary")
    claude("b", folder=code / "web/a-clone-that-is-gone")
    claude("c", folder="")
    codex("d", folder=code / "web", remote="git@example.com:acme/diary.git")
    gemini("e", folder=code / "diary", by_hash=True)
    result = run_import(*given)
    assert (result.status, stand_in.requests) == (0, [])
    assert "sessions of other repositories (5)" in result.out


def test_with_nothing_to_send_it_names_the_folders_and_the_way_on(run_import):
    for name in "ab":
        claude(name, folder="/moved/web")
    gemini("c", folder=Path.home() / "diary")
    assert run_import().out.splitlines() == [
        "Imported nothing.",
        "Skipped: sessions of other repositories (3).",
        "The sessions of other repositories were recorded in:",
        "  /moved/web (2), such as ~/.claude/projects/any/b.jsonl",
        "  ~/diary (1), such as ~/.gemini/tmp/c/chats/session-1.jsonl",
        "To send a transcript, or all in a folder: watchkeep import PATH --project acme/web",
    ]


def test_only_a_few_other_folders_are_named(run_import):
    for name in "abcdefg":
        claude(name, folder=f"/moved/{name}")
    said = run_import().out
    assert (said.count("/moved/"), "  and 2 more folders\n" in said) == (5, True)


def test_the_environment_enrols_only_the_current_repository(
    run_import, stand_in, code, monkeypatch
):
    monkeypatch.setenv("WATCHKEEP_PROJECT", "acme/shop")
    for name in "web", "api", "diary":
        claude(name, folder=code / name)
    run_import()
    assert projects(stand_in) == {"web": "shop"}


def test_a_named_file_of_another_repository_needs_a_project(run_import, stand_in, code):
    file = claude("a", folder=code / "diary")
    refused = run_import(file)
    assert (refused.status, stand_in.requests) == (1, [])
    assert f"recorded in {code / 'diary'}, " in refused.err
    assert "Add `--project acme/web`" in refused.err
    run_import(file, "--project", "acme/api")
    assert projects(stand_in) == {"a": "api"}


def test_the_harnesses_may_keep_their_files_elsewhere(run_import, stand_in, code, monkeypatch):
    for variable in "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME":
        monkeypatch.setenv(variable, str(Path.home() / "moved"))
    claude("a", folder=code / "web", home="moved")
    codex("b", folder=code / "web", home="moved")
    gemini("c", folder=code / "web", home="moved/.gemini")
    run_import()
    assert projects(stand_in).keys() == {"a", "b", "c"}


def test_one_projects_refusal_does_not_stop_another(run_import, stand_in, code):
    claude("a", folder=code / "web")
    claude("b", folder=code / "api")
    stand_in.script = [error(403, "forbidden")]
    assert (run_import().status, list(stand_in.sessions)) == (1, ["claude:b"])


def test_a_second_import_asks_nothing_about_files_that_did_not_change(run_import, stand_in, code):
    claude("a", folder=code / "web")
    run_import()
    assert "sessions with nothing new (1)" in run_import().out
    assert len(stand_in.requests) == 1


def test_a_pull_request_of_another_repository_is_not_attached(run_import, stand_in, code):
    links = [
        row("pr-link", prNumber=12, prRepository="Acme/web"),
        row("pr-link", prNumber=99, prRepository="acme/api"),
    ]
    claude("a", folder=code / "web", extra=links)
    run_import()
    assert stand_in.sessions["claude:a"]["pull_request"] == 12
