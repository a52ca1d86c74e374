"""A real `serve`, whose worker is killed in the middle of a run."""

import json
import os
import signal
import uuid

from tests.agents.sandbox.needs import need_bubblewrap
from tests.calls import WEB
from tests.processes import children_of, processes_with
from tests.scripting import SCRIPTED
from tests.server import eventually, installation

TEAM = """
tokens = [{{ name = "owner", user = "owner", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ owner = "admin" }}
projects = [{{ slug = "web" }}]
agents = [{{ name = "backend", command = {command} }}]
"""
EXPIRE_LEASES = (
    "from agents.models import Job, Run; "
    "Job.objects.exclude(lease_until=None).update(lease_until=Run.objects.first().started_at)"
)


def test_a_killed_worker_leaves_a_failed_run_with_all_its_entries(tmp_path):
    need_bubblewrap()
    mark = f"sleeper-{uuid.uuid4()}"
    script = {"rules": [{"acts": [{"say": "Looking."}, {"run": f"sleep 100; echo {mark}"}]}]}
    command = ["env", f"SCRIPT={json.dumps(script)}", *SCRIPTED]
    with installation(tmp_path) as server:
        tokens, _ = server.provision(TEAM.format(command=json.dumps(command)))
        server.serve()
        owner = server.api(tokens["owner"])

        def begin():
            run = owner.post(f"{WEB}/runs", {"kind": "answer", "prompt": "Why?", "managed": True})
            entries = f"/sessions/{run['session']}/entries"
            eventually(lambda: mark in str(owner.list(entries, "text")))
            return f"/runs/{run['id']}", entries

        run, entries = begin()
        acknowledged = owner.list(entries)
        os.kill(children_of(server.process.pid)[0], signal.SIGKILL)
        eventually(lambda: not processes_with(mark))
        assert server.command("shell", "-c", EXPIRE_LEASES).returncode == 0  # not to wait for it
        eventually(lambda: owner.get(run)["status"] == "failed")
        assert "worker died" in owner.get(run)["reason"]
        assert owner.list(entries) == acknowledged
        assert len(owner.list(f"{WEB}/runs")) == 1

        run, _ = begin()
        assert server.stop() == 0
        assert not processes_with(mark)
        reasons = "from agents.models import Run; print([run.reason for run in Run.objects.all()])"
        assert "was shut down" in server.command("shell", "-c", reasons).stdout
