"""The real command, in processes of its own."""

import csv
import stat
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest

from tests.cast import API, WEB
from tests.server import TEAM, eventually, installation
from tests.sessions.transcripts.claude_rows import (
    MADE_UP_KEY,
    conversation,
    in_session,
    write_transcript,
)

PUBLIC_TRANSCRIPTS = Path(__file__).resolve().parents[3] / "shared" / "transcripts"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with installation(tmp_path_factory.mktemp("server"), migrated=False) as made:
        made.greeting = made.serve("--demo")
        made.tokens, _ = made.provision(
            TEAM + '[[workspaces]]\nslug = "sample"\nmembers.dev = "member"'
        )
        made.dev = made.api(made.tokens["dev"])
        yield made


def import_into_web(server, path):
    done = server.command(
        "import", path, "--project", "acme/web", WATCHKEEP_TOKEN=server.tokens["laptop"]
    )
    assert done.returncode == 0, done.stderr
    return server.dev.get("/sessions/" + done.stdout.partition("/sessions/")[2].partition("/")[0])


def test_the_first_start_makes_a_private_key_and_offers_the_first_admin(server):
    assert f"{server.url}/join/" in server.greeting
    assert stat.S_IMODE((server.folder / "data" / "secret_key").stat().st_mode) == 0o600
    for path in ("/healthz", "/static/watchkeep/style.css", "/api/v1/schema", "/api/v1/docs"):
        assert urlopen(server.url + path).status == 200


def test_the_demos_agent_takes_a_message_and_stops(server):
    [run, *_] = eventually(lambda: server.dev.list("/repos/sample/shop/runs?status=running"))
    path = f"/runs/{run['id']}"

    server.dev.post(f"{path}/messages", {"text": "Hello"})
    eventually(lambda: server.dev.list(f"{path}/messages", "state") == ["delivered"])
    server.dev.post(f"{path}/stop")
    eventually(lambda: server.dev.get(path)["status"] == "stopped")
    assert server.dev.list("/repos/sample/shop/memory?status=candidate")
    assert server.dev.list("/repos/sample/shop/sessions?outcome=merged")


def test_an_import_can_be_repeated_and_outlives_its_file(server, tmp_path):
    file = write_transcript(tmp_path / "session.jsonl", conversation())
    first, again = import_into_web(server, file), import_into_web(server, file)
    file.unlink()

    assert first == again
    assert first["tool_calls"] > 0
    assert first["usage"]["estimated"]
    entries = server.dev.list(f"/sessions/{first['id']}/entries")
    assert len(entries) == first["entry_count"]
    assert MADE_UP_KEY not in str(entries)


@pytest.mark.skipif(not PUBLIC_TRANSCRIPTS.exists(), reason="the public transcripts are not here")
def test_public_transcripts_import_with_their_known_totals(server):
    with (PUBLIC_TRANSCRIPTS / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    counts = ("tool_calls", "input", "cache_write", "cache_read", "output")

    assert rows
    for row in rows * 2:
        session = import_into_web(server, PUBLIC_TRANSCRIPTS / row["file"])
        assert [(session | session["usage"])[name] for name in counts] == [
            int(row[name]) for name in counts
        ]


def test_many_small_sessions_arrive_whole_and_a_refusal_is_named(server, tmp_path):
    def import_all(*flags):
        arguments = ("import", tmp_path, "--project", "acme/api", *flags)
        return server.command(*arguments, WATCHKEEP_TOKEN=server.tokens["laptop"])

    for number in range(12):
        write_transcript(tmp_path / f"s{number}.jsonl", in_session(conversation(), f"s{number}"))
    assert "Imported 12 sessions (12 new)" in import_all().stdout
    assert server.dev.list(f"{API}/sessions", "entry_count") == [6] * 12

    server.dev.record(API, key="claude:s5", private=True)
    refused = import_all("--again", "--shared")
    assert (refused.returncode, "Sharing a private session" in refused.stderr) == (1, True)
    assert server.dev.list(f"{API}/sessions", "entry_count") == [6] * 12


def test_a_body_that_is_sent_in_chunks_is_read(server):
    run = server.dev.start(WEB)
    headers = {"Authorization": f"Bearer {run['token']}", "Content-Type": "application/json"}
    chunks = iter([b'{"steps": ', b'["In pieces"]}'])
    urlopen(Request(f"{server.url}/api/v1{run.path}/report", chunks, headers))

    assert server.dev.get(run.path)["current_step"] == "In pieces"


def test_a_second_server_names_the_taken_port(server):
    refused = server.command("serve", "--port", urlsplit(server.url).port)

    assert (refused.returncode, "Cannot listen" in refused.stderr) == (1, True)


def test_nothing_comes_before_the_address_on_standard_output(server, tmp_path):
    """A script that gives --port 0 reads it from the first line."""
    (tmp_path / "watchkeep.sqlite3").mkdir()  # so that it gets no further than the database

    ended = server.command("serve", "--port", 0, WATCHKEEP_DATA_DIR=str(tmp_path), DATABASE_URL="")

    assert ended.stdout == ""
    assert ended.stderr.startswith("Starting.")


@pytest.mark.parametrize(
    "setting", ["WATCHKEEP_URL=example.com", "WATCHKEEP_RATE_LIMIT=lots", "DATABASE_URL=mysql://db"]
)
def test_a_wrong_setting_is_named(server, setting):
    name, value = setting.split("=")
    refused = server.command("reap_runs", **{name: value})

    assert refused.returncode == 1
    assert refused.stderr.startswith(f"watchkeep: {name} must")


def test_sigterm_stops_cleanly_and_a_restart_has_everything(server):
    run = server.dev.start(WEB)
    history = server.dev.list("/repos/sample/shop/sessions?outcome=merged", "id")

    assert server.stop() == 0
    server.serve("--demo")
    assert run.report()["status"] == "running"
    assert server.dev.list("/repos/sample/shop/sessions?outcome=merged", "id") == history
