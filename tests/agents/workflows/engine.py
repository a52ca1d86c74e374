"""Short ways to start workflows, and to end their runs without a worker."""

from uuid import uuid4

import yaml

from agents.managed.claiming import claim_next
from agents.models import Execution, Node
from agents.workflows.starting import start_workflow
from agents.workflows.storing import save_workflow
from tests.calls import Running
from tests.cast import Api


def file_of(*nodes, name="nightly", **more):
    return yaml.safe_dump({"name": name, **more, "nodes": list(nodes)}, sort_keys=False)


def command(name, run="true", *needs, **more):
    return {"id": name, "run": run, "needs": list(needs), **more}


def prompt(name, text="Explain.", *needs, **more):
    return {"id": name, "prompt": text, "needs": list(needs), **more}


def store(cast, *nodes, **more):
    content = file_of(*nodes or [command("tests")], **more)
    return save_workflow(actor=cast.member.actor, project=cast.web, content=content)


def start(cast, source, *, by=None, **options):
    actor = (by or cast.member).actor
    return start_workflow(actor=actor, project=cast.web, source=source, **options)[0]


def current(execution):
    return Execution.objects.for_display().get(pk=execution.pk)


def statuses(execution):
    execution = current(execution)
    return execution.status, " ".join(node.status for node in execution.nodes.all())


def node_of(execution, name):
    return next(node for node in current(execution).nodes.all() if node.name == name)


def claim():
    """The next run as its worker holds it. `.agent` calls with its sandbox's token."""
    claimed = claim_next(worker=uuid4())
    run = claimed.run
    running = Running({"id": run.pk, "session": run.session_id, "token": claimed.token}, Api)
    running.agent = Api(claimed.agent_token)
    return running


def finish(output="", *, status="done", run=None):
    run = run or claim()
    Node.objects.filter(run=run["id"]).update(output=output)
    run.report(status=status, reason="It broke.")
