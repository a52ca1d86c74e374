"""The world's executions, in each of which one node has failed and another is at work."""

from django.utils import timezone

from agents.models import Execution, Origin, Run
from agents.workflows.starting import start_workflow
from memory.models import Memory, Reason
from tests.everywhere.rights import NOTHING, Right, mark
from tests.everywhere.routes.workflows import NAME
from workspaces.models import Project

FILE = f"""
name: {NAME}
inputs: {{target: test}}
nodes: [{{id: tests, run: make test}}, {{id: lint, run: make lint}}]
"""


def add_executions(world):
    for thing in world.things["project"]:
        thing.ids["workflow"] = NAME
    cast = world.cast
    _add_execution(world, "web execution", cast.web, "member")
    _add_execution(world, "outside execution", cast.web, "outsider")
    _add_execution(world, "docs execution", cast.docs, "member")
    _add_execution(world, "private execution", cast.docs, "member", private=True)
    _add_execution(world, "rival execution", Project.objects.get(workspace__slug="rival"), "rival")


def _add_execution(world, name, project, owner, *, private=False):
    execution, _ = start_workflow(
        actor=getattr(world.cast, owner).actor,
        project=project,
        source=FILE,
        inputs={"target": mark(name)},
        private=private,
    )
    privacy = Right.OWNER | Right.CONTROL if private else NOTHING
    ids = {"execution": execution.pk}
    thing = world.add("execution", name, str(project), ids, owner=owner, seen_with=privacy)
    world.markers[str(execution.pk)] = (thing, NOTHING)
    if project.workspace.slug == "acme":
        world.excused.add((str(execution.pk), "admin", "GET /w/{workspace}/journal/"))
    # As reported runs, so that they take no place and no claim from other tests' managed ones.
    execution.session.runs.update(origin=Origin.REPORTED, status="running")
    failed = execution.nodes.filter(name="tests")
    failed.update(
        output=world.guard(f"output of {name}", thing),
        writeback_note=world.guard(f"writeback of {name}", thing, Right.MEMBERSHIP),
    )
    Run.objects.filter(node__in=failed).update(status="failed", ended_at=timezone.now())


def add_to_crowd(world, n, *, run):
    """`run` is in web, and becomes a node. The first execution gains a node too."""
    project, user = run.project, run.user
    project.workflows.create(name=f"workflow-{n}", text="", updated_by=user)
    execution = project.executions.create(session=run.session, name=NAME, user=user)
    execution.inputs.create(name="target", value=f"Target {n}")
    execution.nodes.create(name="tests", command="make", run=run)

    first = Execution.objects.get(pk=world.named("web execution").ids["execution"])
    memory = Memory.objects.filter(project=project, status="kept").latest("created_at")
    briefing = first.session.briefings.create()
    briefing.items.create(position=0, reason=Reason.RECALLED, version=memory.versions.first())
    own = first.session.runs.create(
        project=project, user=user, agent=run.agent, kind="answer", briefing=briefing
    )
    first.nodes.create(name=f"node-{n}", prompt="Go", recall_query="go", run=own, memory=memory)
