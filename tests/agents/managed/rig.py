"""A project with a real repository, scripted agents, and a worker in this process."""

import json
import threading

from django.db import connection

from agents.models import Run, RunSettings
from agents.worker.pool import take_runs
from tests.calls import WEB
from tests.repositories import Repository
from tests.scripting import REVIEWING, SCRIPTED, tool
from workspaces.encryption import Secret

APPROVES = tool("submit_review", verdict="approve")


class Rig:
    def __init__(self, cast, folder):
        self.cast, self.project, self._threads = cast, cast.web, []
        self.repository = Repository(folder / "web.git", {"cart.txt": "broken\n"})
        self.project.remote = self.repository.remote
        self.project.save()
        cast.acme.agents.update(command=SCRIPTED)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for run in Run.objects.managed().under_way():
            self.cast.admin.post(f"/runs/{run.pk}/stop")
        self.wait()

    def add_agent(self, name, **fields):
        return self.cast.acme.agents.create(name=name, command=SCRIPTED, **fields)

    def set(self, **rules):
        RunSettings.objects.update_or_create(project=self.project, defaults=rules)

    def variable(self, name, value, *, is_secret=False, project=None):
        self.cast.acme.variables.update_or_create(
            name=name, project=project, defaults={"value": Secret.of(value), "is_secret": is_secret}
        )

    def script(self, acts, **options):
        """Acts by a part of the prompt. Unless they say otherwise, a review approves."""
        acts = acts | {REVIEWING: acts.get(REVIEWING, [APPROVES])}
        rules = [{"when": when, "acts": each} for when, each in acts.items()]
        self.variable("SCRIPT", json.dumps({"rules": rules, **options}))

    def start(self, kind="implement", *, by=None, expect=201, **fields):
        wish = {"prompt": "Fix the cart"} if kind == "implement" else {}
        body = {"kind": kind, "managed": True} | wish | fields
        answer = (by or self.cast.member).post(f"{WEB}/runs", body, expect=expect)
        return Run.objects.get(pk=answer["id"]) if expect < 400 else answer["error"]

    def existing_pull(self, files, *, number=1, branch="feature"):
        head = self.repository.commit(files, branch=branch)
        facts = {"branch": branch, "base": "main", "head": head, "state": "ready"}
        return self.project.pull_requests.create(number=number, title=branch, **facts)

    def work(self):
        """Until nothing more can start."""
        take_runs()

    def work_aside(self):
        def work():
            take_runs()
            connection.close()

        self._threads.append(threading.Thread(target=work))
        self._threads[-1].start()

    def wait(self):
        for thread in self._threads:
            thread.join(60)
            assert not thread.is_alive()

    def history(self):
        return [f"{run.kind} {run.status}" for run in Run.objects.order_by("started_at")]

    def pull(self, number=1):
        return self.project.pull_requests.get(number=number)

    def last_run(self):
        return Run.objects.latest("started_at")


def transcript(run):
    return "\n".join(run.session.entries.filter(run_id=run.pk).values_list("text", flat=True))


def fresh(run):
    return Run.objects.get(pk=run.pk)
