"""Two servers, two workers and cron, as on five machines: they share only PostgreSQL, Redis
and the secret key."""

import json
import os
import re
import secrets
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.calls import WEB
from tests.operations.watchers import SIGN_IN, Watcher
from tests.receiver import receiving
from tests.repositories import Repository
from tests.scripting import SCRIPTED
from tests.server import Installation, eventually, installation
from tests.services import Redis
from workspaces.limits import Limits
from workspaces.live.consumers import NO_ACCESS, TRY_AGAIN

pytestmark = pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="It needs DATABASE_URL.")

TEAM = """
tokens = [
    {{ name = "dev", user = "dev", kind = "personal" }},
    {{ name = "eager", user = "dev", kind = "personal" }},
]

[[workspaces]]
slug = "acme"
members = {{ owner = "admin", dev = "admin" }}
projects = [{{ slug = "web", remote = {remote} }}]
agents = [{{ name = "backend", command = {command} }}]
"""
SET_UP = """
from billing.budgets.actions import set_budget
from billing.webhooks.actions import set_webhook
from workspaces.actor import SYSTEM
set_budget(actor=SYSTEM, workspace=Workspace.objects.get(), run_usd=10, month_usd=None)
set_webhook(actor=SYSTEM, workspace=Workspace.objects.get(), url={url!r})
"""
LEAVE = """
from workspaces.actions.members import remove_member
from workspaces.actor import SYSTEM
remove_member(actor=SYSTEM, workspace=Workspace.objects.get(), user=User.objects.get(username="dev"))
"""  # noqa: E501


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with ExitStack() as stack:
        redis, receiver = stack.enter_context(Redis()), stack.enter_context(receiving())
        cron = stack.enter_context(installation(tmp_path_factory.mktemp("cron")))
        cron.environment |= {
            "REDIS_URL": redis.url,
            "WATCHKEEP_SECRET_KEY": secrets.token_hex(32),
            "WATCHKEEP_ALLOW_LOCAL_REMOTES": "1",
            "WATCHKEEP_METRICS_TOKEN": secrets.token_hex(32),
            "WATCHKEEP_SANDBOX": "0",
            "WATCHKEEP_WORKER_RUNS": "1",
        }

        def machine(name):
            made = Installation(tmp_path_factory.mktemp(name))
            made.environment = cron.environment | made.environment
            return made

        repository = Repository(cron.folder / "web.git", {"README.md": "Shop"})
        tokens, _ = cron.provision(
            TEAM.format(remote=json.dumps(repository.remote), command=json.dumps(SCRIPTED))
        )
        cookie = cron.shell(SET_UP.format(url=receiver.url) + SIGN_IN)
        servers, workers = [machine("server"), machine("server")], []
        for server in servers:
            server.serve("--no-worker")
            stack.callback(server.stop)
            workers.append(machine("worker").begin("worker", WATCHKEEP_URL=server.url))
            stack.callback(workers[-1].kill)
        yield SimpleNamespace(
            apis=[server.api(tokens["dev"]) for server in servers],
            watch=lambda: [
                Watcher(server, cookie, path) for server in servers for path in ("acme", "acme/web")
            ],
            cron=cron,
            servers=servers,
            redis=redis,
            receiver=receiver,
            eager=tokens["eager"],
        )
        for worker in workers:
            worker.terminate()
        logs = [worker.communicate()[0] for worker in workers]
        logs += [server.log.read_text() for server in servers]
    assert "Traceback" not in "".join(logs), "".join(logs)


def test_every_watcher_sees_every_step_once_whichever_server_took_it(team):
    watchers = team.watch()
    run = team.apis[0].start()
    steps = [f"step-{number}-" for number in range(30)]
    for number, step in enumerate(steps):
        team.apis[number % 2].with_token(run["token"]).post(f"{run.path}/report", {"steps": [step]})

    for watcher in watchers:
        watcher.hear_change(run)
        watcher.hear_step(steps[-1])
        rows = [event.get("html", "") for event in watcher.events]
        assert [step for row in rows for step in set(re.findall(r"step-\d+-", row))] == steps


def test_every_watcher_sees_what_cron_changes(team):
    run = team.apis[0].start()
    watchers = team.watch()
    team.cron.sql(f"UPDATE agents_run SET last_contact_at = '2020-01-01' WHERE id = '{run['id']}'")

    assert "Ended 1 lost run" in team.cron.command("reap_runs").stdout
    for watcher in watchers:
        watcher.hear_change(run)


def test_two_workers_share_the_runs_and_every_watcher_sees_them_work(team):
    script = {"rules": [{"acts": [{"run": "echo under-way; sleep 600"}]}]}
    variable = {"value": json.dumps(script), "secret": False}
    team.apis[0].call("PUT", f"{WEB}/variables/SCRIPT", variable)
    watchers = team.watch()
    body = {"kind": "implement", "prompt": "Fix it", "managed": True}
    runs = [api.post(f"{WEB}/runs", body) for api in team.apis]

    for watcher in watchers:
        for run in runs:
            watcher.hear(lambda e, run=run: e.get("run") == run["id"] and "under-way" in e["html"])
    assert team.cron.sql("SELECT count(DISTINCT worker) FROM agents_job") == [(2,)]

    for api, run in zip(reversed(team.apis), runs, strict=True):
        api.post(f"/runs/{run['id']}/stop")
        eventually(lambda api=api, run=run: api.get(f"/runs/{run['id']}")["status"] == "stopped")


def test_a_rate_limit_counts_across_servers(team):
    first, second = (api.with_token(team.eager) for api in team.apis)
    first.get(f"{WEB}/runs")
    [(token,)] = team.cron.sql("SELECT id FROM workspaces_token WHERE name = 'eager'")
    [counter] = team.redis.client.keys(f"*:requests:{token}")
    team.redis.client.incrby(counter, Limits().requests_per_minute - 2)

    second.get(f"{WEB}/runs")
    refused = first.send("GET", f"{WEB}/runs")
    assert refused.status_code == 429
    assert 1 < int(refused.headers["Retry-After"]) <= 60


@pytest.mark.parametrize("outage", ["down", "silent"])
def test_losing_redis_delays_live_updates_and_jobs_and_loses_nothing(team, outage):
    watchers, alerts = team.watch(), len(team.receiver.requests)
    with getattr(team.redis, outage)():
        run = team.apis[0].start()
        usage = {"key": "u", "model": "m", "input": 1, "output": 1, "cost_usd": 8}
        run.report(steps=["Unheard"], usage=[usage | {"cache_read": 0, "cache_write": 0}])
        assert team.apis[1].get(run.path)["current_step"] == "Unheard"
        assert {watcher.closing_code() for watcher in watchers} == {TRY_AGAIN}
        assert len(team.receiver.requests) == alerts
        assert [server.metric("redis_up") for server in team.servers] == [0, 0]

    eventually(lambda: len(team.receiver.requests) > alerts)
    assert [message["type"] for message in team.receiver.messages[alerts:]] == ["budget.run"]
    watchers = team.watch()
    run.report(steps=["Heard"])
    for watcher in watchers:
        watcher.hear_step("Heard")


def test_a_role_that_one_process_takes_away_closes_the_sockets_of_all(team):
    watchers = team.watch()
    team.cron.shell(LEAVE)
    assert {watcher.closing_code() for watcher in watchers} == {NO_ACCESS}
