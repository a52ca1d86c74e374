"""What a workspace keeps without a person."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.db.models.lookups import IsNull

from memory.actions import rules
from memory.models import Memory, Origin, Rule, Source, Status
from memory.models.memories import AUTOMATIC, FROM_FILES, MemoryQuerySet
from memory.review.corroboration import Witness, is_corroborated
from memory.review.undoing import standing_of
from workspaces.access import require_system
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Conflict
from workspaces.locks import lock
from workspaces.models import MemoryPolicy, Workspace


def apply_policy(memory: Memory, *, in_live_chat: bool = False) -> None:
    """Part of a capture. What qualifies but finds no room goes on waiting."""
    workspace = memory.workspace
    if _waiting(workspace, workspace.memory_policy).filter(pk=memory.pk).exists():
        rule = _rule_for(memory, workspace.memory_policy, _members(workspace))
        if in_live_chat and memory.for_notebook:
            rule = rule or Rule.LIVE_CHAT
        if rule:
            _keep(memory, rule)


def qualifying(workspace: Workspace, *, policy: str | None = None) -> list[tuple[Memory, Rule]]:
    """What the workspace's policy, or another, would keep now."""
    policy, members = policy or workspace.memory_policy, _members(workspace)
    found = _waiting(workspace, policy).select_related("project")
    found = found.prefetch_related("sources__session")
    ruled = ((memory, _rule_for(memory, policy, members)) for memory in found)
    return [(memory, rule) for memory, rule in ruled if rule]


@transaction.atomic
def promote(*, actor: Actor, memory: Memory) -> Rule | None:
    """Keep it if it still qualifies. Of two sweeps at once, only the first is told a rule."""
    require_system(actor)
    lock(memory.workspace)
    workspace = Workspace.objects.get(pk=memory.workspace_id)
    current = _waiting(workspace, workspace.memory_policy).filter(pk=memory.pk).first()
    if current is None:
        return None
    rule = _rule_for(current, workspace.memory_policy, _members(workspace))
    if rule and not _keep(current, rule):
        raise Conflict("There is no room for it.", code="full")
    return rule


def _waiting(workspace: Workspace, policy: str) -> MemoryQuerySet:
    """What a rule may decide on.

    A person's verdict against a statement also holds where another scope or audience overlaps.
    """
    if policy == MemoryPolicy.MANUAL or not workspace.memory_on:
        return Memory.objects.none()
    overruling = workspace.memories.filter(
        _overlaps("project"),
        _overlaps("audience"),
        statement=OuterRef("statement"),
        status__in=[Status.RESTRICTED, Status.STALE, Status.DISMISSED],
    )
    untouched = workspace.memories.filter(~Exists(overruling), is_reviewed=False, flag="")
    waiting = untouched.having(Status.CANDIDATE, Status.EVIDENCE_ONLY)
    return waiting.unhidden().order_by("created_at", "id")


def _overlaps(field: str) -> Q:
    """Null stands for every project, or every agent."""
    return Q(IsNull(OuterRef(field), True)) | Q(**{field: None}) | Q(**{field: OuterRef(field)})


def _members(workspace: Workspace) -> set[int]:
    return set(workspace.memberships.values_list("user", flat=True))


def _rule_for(memory: Memory, policy: str, members: Collection[int]) -> Rule | None:
    sources = list(memory.sources.all())
    counting = [source for source in sources if _counts(source, members)]
    if any(source.origin in FROM_FILES and not source.by_agent for source in counting):
        return Rule.FILE
    if any(source.origin == Origin.README for source in sources):
        return None
    if _are_corroborated([s for s in counting if s.origin not in (*AUTOMATIC, *FROM_FILES)]):
        return Rule.CORROBORATED
    return Rule.TRUSTED if counting and policy == MemoryPolicy.TRUSTING else None


def _counts(source: Source, members: Collection[int]) -> bool:
    by_the_server = source.user_id is None and source.origin in FROM_FILES
    is_ours = source.by_member and (by_the_server or source.user_id in members)
    return is_ours and not (source.is_echo or source.is_gone or source.origin == Origin.README)


def _are_corroborated(sources: Sequence[Source]) -> bool:
    if len(sources) < 2:  # as most are, which spares reading its session
        return False
    witnesses = [_witness(source) for source in sources]
    return is_corroborated(witnesses, for_workspace=sources[0].memory.project_id is None)


def _witness(source: Source) -> Witness:
    session = source.session if source.run_id else None
    return Witness(
        user_id=source.user_id,
        project_id=source.project_id,
        session_id=session.pk if session else None,
        # A hook may tie a session to its pull request only after the statement was made.
        pull_request_id=source.pull_request_id or (session.pull_request_id if session else None),
        workflow=source.workflow,
    )


def _keep(memory: Memory, rule: Rule) -> bool:
    try:
        with transaction.atomic():
            memory.before_verdict = standing_of(memory, by=None)
            rules.set_status(memory, Status.KEPT)
            memory.kept_by = rule
            rules.store(memory, editor=None)
    except Conflict:
        memory.refresh_from_db()
        return False
    rules.record(SYSTEM, "promoted", memory, rule=rule)
    return True
