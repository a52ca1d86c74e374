"""The world's tasks, pull requests and managed runs, and all that those are set up with.

No worker runs here, so what one would have stored goes straight into the database.
"""

from uuid import uuid4

from django.utils import timezone

from agents.managed.claiming import claim_next
from agents.models import Diff, GitHubConnection, Job, Pipeline, Run, RunSettings, Trial
from sessions.models import Session
from tests.calls import DOCS, Running
from tests.cast import Api
from tests.connector_calls import Mcp
from tests.everywhere.rights import Right, mark
from tests.everywhere.routes.managed import ADMINISTERS, HEAD
from tests.github import TOKEN
from workspaces.encryption import Secret
from workspaces.models import Agent, Project, Workspace

ON_THE_TASK = ("web run", "private run", "docs run", "private docs run", "private archived run")
ON_THE_PULL_REQUEST = ("private run", "docs run", "private docs run")


def add_what_runs_need(world):
    Agent.objects.filter(name="backend").update(harness="gemini")
    for workspace in Workspace.objects.order_by("pk"):
        thing = world.named(workspace.slug)
        _add_harness(world, thing)
        _add_variables(world, thing, workspace, None)
    for project in Project.objects.order_by("pk"):
        thing = world.named(str(project))
        _add_variables(world, thing, project.workspace, project)
        _add_github(world, thing, project)
        _add_task_and_changes(world, thing, project)
        script = world.guard(f"setup of {thing.name}", thing, Right.WRITE)
        RunSettings.objects.create(project=project, setup=script, checks=["make test"])


def start(world, person, project, **wish):
    """It reports with its worker's token."""
    run = person.post(f"{project}/runs", {"managed": True, **wish})
    return Running(run | {"token": _claim(world).token}, Api)


def add_what_came_of_runs(world):
    _add_fellows(world)
    for thing in world.things["run"]:
        run = Run.objects.get(pk=thing.ids["run"])
        # Only a plan has these, but so a verdict on one can be tried on every sort of run.
        title = world.guard(f"proposal of {thing.name}", thing)
        thing.ids["proposal"] = run.proposed_tasks.create(title=title).pk
        _tie_to_work(world, thing, run)
        if run.is_managed:
            _add_job(world, thing, run)


def _claim(world):
    claim = claim_next(worker=uuid4())
    world.tokens[f"{claim.run.kind} sandbox"] = claim.agent_token
    return claim


def _add_harness(world, workspace):
    name, agents = workspace.name, Agent.objects.filter(pk=workspace.ids["agent"])
    agents.update(
        is_lead=True,
        command=[world.guard(f"command of {name}", workspace, ADMINISTERS)],
        model=world.guard(f"model of {name}", workspace, Right.MEMBERSHIP),
        instructions=world.guard(f"instructions of {name}", workspace, Right.MEMBERSHIP),
    )
    Trial.objects.create(
        agent=agents.get(),
        user=world.admin_of(name).user,
        ended_at=timezone.now(),
        steers=True,
        reply=world.guard(f"test reply of {name}", workspace, ADMINISTERS),
    )


def _add_variables(world, thing, workspace, project):
    def add(kind, needs):
        value = Secret.of(world.guard(f"{kind} variable of {thing.name}", thing, needs))
        name = f"{kind}_{thing.name}".replace("/", "_").upper()
        return workspace.variables.create(
            project=project, name=name, value=value, is_secret=kind == "secret"
        )

    add("plain", ADMINISTERS)
    secret = add("secret", Right.NEVER)
    thing.ids.update(secret=secret.pk, variable=secret.name)


def _add_github(world, thing, project):
    admin, path = world.admin_of(thing.place), f"/repos/{thing.place}/github"
    colleague = f"{project.workspace.slug}-colleague"
    admin.call("PUT", path, {"token": TOKEN})
    link = admin.post(f"{path}/accounts", {"login": "wanda", "user": colleague})
    connection = GitHubConnection.objects.get(project=project)
    connection.note(
        token=Secret.of(world.guard(f"GitHub token of {thing.name}", thing, Right.NEVER)),
        webhook_secret=Secret.of(world.guard(f"webhook of {thing.name}", thing, Right.NEVER)),
    )
    connection.note_error(world.guard(f"GitHub error of {thing.name}", thing, ADMINISTERS))
    thing.ids.update(account=link["id"], colleague=colleague, connection=connection.pk)


def _add_task_and_changes(world, thing, project):
    task = project.tasks.create(
        key=f"TASK-{thing.ids['pull']}",
        title="Fix the cart",
        description=world.guard(f"task of {thing.name}", thing),
    )
    thing.ids["task"] = task.key
    project.pull_requests.update(state="ready", base="main", head=HEAD, task=task)
    pull, line = project.pull_requests.get(), world.guard(f"diff of {thing.name}", thing)
    Pipeline.objects.create(pull_request=pull)
    Diff.objects.create(
        pull_request=pull,
        head=HEAD,
        text=f"diff --git a/cart.py b/cart.py\n@@ -0,0 +1 @@\n+{line}\n",
        files=[{"path": "cart.py", "added": 1, "removed": 0}],
    )


def _add_fellows(world):
    """With these, each tool of a sandbox has a run that is offered it."""
    Mcp(Api(world.tokens["implement sandbox"]), "").call("ask_question", text=mark("managed run"))
    _claim(world)
    pull = world.named("acme/docs").ids["pull"]
    start(world, world.cast.member, DOCS, kind="review", pull_request=pull)


def _tie_to_work(world, thing, run):
    """So that every panel has runs that it must show, and runs that it must hide."""
    ids, ties = world.named(thing.place).ids, {}
    if thing.name in ON_THE_TASK or thing.name == "private managed run":
        ties["task"] = run.project.tasks.get(key=ids["task"])
    if thing.name in ON_THE_PULL_REQUEST or thing.name == "private managed run":
        ties["pull_request"] = run.project.pull_requests.get(number=ids["pull"])
    if ties:
        Run.objects.filter(pk=run.pk).update(**ties)
    if ties and run.session.private:  # a pull request has only one shared session
        Session.objects.filter(pk=run.session_id).update(**ties)


def _add_job(world, thing, run):
    Job.objects.filter(run=run).update(
        commit=HEAD,
        instructions=world.guard(f"instructions of {thing.name}", thing, Right.MEMBERSHIP),
        assignment=world.guard(f"assignment of {thing.name}", thing),
    )
    output = world.guard(f"check of {thing.name}", thing)
    run.checks.create(command="make test", exit_code=1, seconds=1, output=output)
