"""Starts a workflow: copies its file into an execution, and queues its first nodes."""

from collections.abc import Mapping

from django.conf import settings
from django.db import transaction

from agents.access import get_run
from agents.actions.lifecycle import locked
from agents.models import Execution, Input, Node, Run, Workflow
from agents.workflows.access import require_launcher
from agents.workflows.advancing import advance
from agents.workflows.files import shapes
from agents.workflows.files.errors import unknown
from agents.workflows.storing import definition_in
from sessions.actions.sessions import open_session, require_shown
from workspaces import journal
from workspaces.access import require_user
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.errors import Conflict, Forbidden, Invalid
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.validation import checked_text, refuse_secrets


def start_workflow(
    *,
    actor: Actor,
    project: Project,
    source: Workflow | str | bytes,
    inputs: Mapping[str, str] | None = None,
    private: bool = False,
    idempotency_key: str = "",
    run: Run | None = None,
) -> tuple[Execution, bool]:
    """A stored workflow, or a file's content. It also says whether the execution is new.

    `run` is the one that asks, where the actor's token does not tell.
    """
    user = require_user(actor)
    run = run or (get_run(actor, actor.run_id) if actor.run_id else None)
    require_launcher(actor, project, run=run)
    if run and not isinstance(source, Workflow):
        raise Forbidden("A run can start only the workflows that its project has stored.")
    key = digest(f"{run and run.pk}/{idempotency_key}") if idempotency_key else None
    if earlier := _earlier(actor, project, key):
        return earlier, False  # whatever has become of its file or its agents
    definition = definition_in(project, source.text if isinstance(source, Workflow) else source)
    values = _checked_inputs(definition, inputs or {}, by_agent=actor.is_agent)

    with transaction.atomic():
        lock(project)
        if earlier := _earlier(actor, project, key):
            return earlier, False
        if run:
            _require_room(locked(run))
        elif actor.agent_in and (same := _same_under_way(actor, project, definition, values)):
            return same, False
        is_private = private or bool(run and run.session.private)
        session = open_session(actor=actor, project=project, private=is_private)
        session.title = session.workflow = definition.name
        session.save(update_fields=["title", "workflow"])
        execution = project.executions.create(
            session=session,
            name=definition.name,
            text=definition.text,
            user=user,
            by_agent=actor.is_agent,
            started_by_run=run,
            idempotency_digest=key,
        )
        execution.inputs.add(*values, bulk=False)
        Node.objects.bulk_create(_copy_of(node, execution) for node in definition.nodes)
        journal.record(actor, "workflow.started", execution, workspace_id=project.workspace_id)
        advance(execution)
    return Execution.objects.for_display().get(pk=execution.pk), True


def _earlier(actor: Actor, project: Project, key: str | None) -> Execution | None:
    same = project.executions.for_display().filter(user=actor.user, idempotency_digest=key)
    if earlier := same.first() if key else None:
        require_shown(earlier.session)
    return earlier


def _require_room(run: Run) -> None:
    if run.is_stopping or not run.is_under_way:
        raise Conflict("This run has been stopped.")
    if run.executions.count() >= (most := settings.LIMITS.workflows_per_run):
        raise Conflict(f"A run starts at most {most} workflows.", code="too_many")


def _same_under_way(
    actor: Actor, project: Project, definition: shapes.Definition, inputs: list[Input]
) -> Execution | None:
    """For a tool's call that is tied to no run, and so has neither a key nor a count."""
    own = project.executions.filter(user=actor.user, by_agent=True, started_by_run=None)
    under_way = own.visible_to(actor).under_way().for_display()
    wanted = definition.name, [each.value for each in inputs]
    for execution in under_way:
        if (execution.name, [each.value for each in execution.inputs.all()]) == wanted:
            return execution
    if len(under_way) >= (most := settings.LIMITS.workflows_per_run):
        raise Conflict(f"Your agents already have {most} workflows under way.", code="too_many")
    return None


def _checked_inputs(
    definition: shapes.Definition, given: Mapping[str, str], *, by_agent: bool
) -> list[Input]:
    """One that is left blank gets its default."""
    names = [declared.name for declared in definition.inputs]
    if (stray := next((name for name in given if name not in names), None)) is not None:
        raise Invalid(unknown("input", stray, among=names), code="unknown_input", field="inputs")
    rows = []
    for declared in definition.inputs:
        name, value = declared.name, given.get(declared.name, "")
        if value.strip():
            limit = settings.LIMITS.workflow_input_chars
            value = checked_text(value, what=f"input {name}", limit=limit, field="inputs")
            refuse_secrets(value, field="inputs")
            rows.append(Input(name=name, value=value, by_agent=by_agent))
        elif declared.required:
            raise Invalid(f"The input {name} is required.", code="missing_input", field="inputs")
        else:
            rows.append(Input(name=name, value=declared.default))
    return rows


def _copy_of(said: shapes.Node, execution: Execution) -> Node:
    node = Node(
        execution=execution,
        name=said.id,
        needs=list(said.needs),
        command=said.run,
        prompt=said.prompt,
        agent=said.agent,
    )
    if recall := said.recall:
        node.recall_query = recall.query
        node.recall_limit, node.recall_chars = recall.limit, recall.max_chars
    if writeback := said.writeback:
        node.writeback_text, node.writeback_kind = writeback.text, writeback.kind
        node.writeback_always, node.writeback_lasts = writeback.when == "always", writeback.expiry
    return node
