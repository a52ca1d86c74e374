"""Cron's commands as real processes: killed halfway, and two at once."""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.receiver import receiving
from tests.server import TEAM, eventually, installation

SESSIONS, ENTRIES, OTHERS = 150, 10, 20
DUE = f"""
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
from agents.actions.reporting import report
from agents.actions.starting import start_run
from billing.webhooks.actions import set_webhook
from billing.webhooks.outbox import notify
from sessions.actions.retention import set_retention
from sessions.search.index import entries_changed
from workspaces.actor import SYSTEM, Actor

acme, web = Workspace.objects.get(), Project.objects.get(slug="web")
dev, long_ago = User.objects.get(username="dev"), timezone.now() - timedelta(days=9)
with transaction.atomic():
    set_retention(
        actor=SYSTEM, workspace=acme, project=None, archive_after_days=None, purge_after_days=7
    )
    for number in range({SESSIONS}):
        session = web.sessions.create(
            owner=dev, key=f"old {{number}}", archived_at=long_ago, entry_count={ENTRIES}
        )
        Entry.objects.bulk_create(
            Entry(session=session, user=dev, seq=seq, kind="message", text="walrus", at=long_ago)
            for seq in range(1, {ENTRIES} + 1)
        )
    entries_changed(list(Entry.objects.values_list("pk", flat=True)))

    set_webhook(actor=SYSTEM, workspace=acme, url=URL)
    agent = Actor(dev, dev.tokens.get(name="laptop"))
    for number in range({OTHERS}):
        run = start_run(actor=agent, project=web, kind="implement", prompt="Fix it").run
        learned = {{"text": f"Service {{number}} logs JSON", "kind": "fact", "scope": "project"}}
        report(actor=agent, run=run, learned=[learned])
        notify(acme, event="budget.run", text=f"Alert {{number}}", data={{}})
    Run.objects.update(last_contact_at=long_ago)
    Workspace.objects.update(memory_policy="trusting")
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
ARCHIVES = "agent_sessions_session WHERE archived_at IS NOT NULL"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with receiving() as receiver, installation(tmp_path_factory.mktemp("cron")) as server:
        server.environment["WATCHKEEP_ALLOW_LOCAL_REMOTES"] = "1"
        server.receiver = receiver
        server.provision(TEAM)
        server.shell(f"URL = {receiver.url!r}\n{DUE}")
        yield server


def count(server, rows):
    return server.sql(f"SELECT count(*) FROM {rows}")[0][0]


def has_connected(process):
    files = [str(each.resolve()) for each in Path(f"/proc/{process.pid}/fd").iterdir()]
    return any("watchkeep.sqlite3" in name or "socket:" in name for name in files)


def twice_at_once(server, command):
    """What the two printed. Both are held at their first write, and then let go together."""
    with server.connect() as gate:
        gate.execute("BEGIN")
        on_postgres = "DATABASE_URL" in server.environment
        gate.execute(f"{'LOCK' if on_postgres else 'DELETE FROM'} workspaces_cronrun")
        both = [server.begin(command), server.begin(command)]
        eventually(lambda: all(map(has_connected, both)))
        gate.execute("ROLLBACK")
    said = [each.communicate()[0] for each in both]
    assert [each.returncode for each in both] == [0, 0], said
    return "".join(said)


def total(pattern, said):
    return sum(map(int, re.findall(pattern, said)))


def check_each_archive_is_whole_or_gone(server):
    left = count(server, ARCHIVES)
    assert count(server, "agent_sessions_entry WHERE text = 'walrus'") == left * ENTRIES
    assert count(server, "agent_sessions_indexedentry") == count(server, "agent_sessions_entry")
    assert count(server, "agent_sessions_tombstone") == SESSIONS - left
    journal = "workspaces_journalentry WHERE action = 'session.deleted'"
    assert count(server, journal) == SESSIONS - left
    return left


def test_a_purge_that_was_killed_halfway_is_finished_by_two_at_once(server):
    with server.begin("purge_archives") as purge, server.connect() as database:
        while database.execute(f"SELECT count(*) FROM {ARCHIVES}").fetchone()[0] == SESSIONS:
            assert purge.poll() is None, purge.stdout.read()
            time.sleep(0.005)
        purge.kill()
    left = check_each_archive_is_whole_or_gone(server)
    assert 0 < left < SESSIONS

    assert total(r"Purged (\d+)\.", twice_at_once(server, "purge_archives")) == left
    assert check_each_archive_is_whole_or_gone(server) == 0


def test_two_at_once_end_each_lost_run_once(server):
    assert total(r"Ended (\d+) lost", twice_at_once(server, "reap_runs")) == OTHERS
    assert count(server, "agents_run WHERE status = 'failed'") == OTHERS


def test_two_at_once_keep_each_candidate_once(server):
    assert total(r"Kept (\d+) cand", twice_at_once(server, "promote_candidates")) == OTHERS
    assert count(server, "memory_memory WHERE status = 'kept'") == OTHERS


def test_two_at_once_send_each_alert_once(server):
    twice_at_once(server, "send_alerts")
    sent = Counter(message["text"] for message in server.receiver.messages)
    assert [sent[f"Alert {number}"] for number in range(OTHERS)] == [1] * OTHERS
