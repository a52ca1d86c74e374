"""Changes a project's context. A field follows the repository until a person changes it."""

from collections.abc import Collection, Mapping

from django.db import transaction

from memory.context.items import TEXT_FIELDS, checked_items, fitting_items
from memory.models import Context, ContextVersion
from workspaces import journal
from workspaces.access import require_project_writer
from workspaces.actor import SYSTEM, Actor
from workspaces.errors import Invalid
from workspaces.locks import lock
from workspaces.models import Project
from workspaces.models.projects import ProjectQuerySet

FIELDS = (*TEXT_FIELDS, "uses")


@transaction.atomic
def fill_from_repository(
    *, project: Project, stack: str, owners: str, environments: str, uses: Collection[str]
) -> None:
    """Part of reading a repository. The texts have an item on each line; `uses` has remote keys."""
    lock(project.workspace)
    context = _context_of(project)
    said = {"stack": stack, "owners": owners, "environments": environments}
    texts = {name: fitting_items(text) for name, text in said.items()}
    keys = {key.lower() for key in uses if key}
    used = {other.pk for other in _others(project) if other.remote_key.lower() in keys}

    following = {
        name: text
        for name, text in texts.items()
        if getattr(context.current, name) == context.found.get(name, "")
    }
    found_before = _others(project).filter(pk__in=context.found.get("uses", []))
    uses_follow = _ids(context.uses.all()) == _ids(found_before)
    context.found = {**texts, "uses": sorted(used)}
    _store(SYSTEM, context, texts=following, uses=used if uses_follow else None)


@transaction.atomic
def edit_context(
    *,
    actor: Actor,
    project: Project,
    stack: str | None = None,
    owners: str | None = None,
    environments: str | None = None,
    uses: Collection[str] | None = None,
    from_repository: Collection[str] = (),
) -> None:
    """`uses` has short names. The fields named in `from_repository` follow the repository again."""
    require_project_writer(actor, project)
    typed = {"stack": stack, "owners": owners, "environments": environments}
    texts = {
        name: checked_items(text, field=name)
        for name, text in typed.items()
        if text is not None and name not in from_repository
    }
    lock(project.workspace)
    context = _context_of(project)
    texts |= {name: context.found.get(name, "") for name in TEXT_FIELDS if name in from_repository}

    offered, used = usable_projects(actor, project), None
    if "uses" in from_repository:
        used = _ids(offered.filter(pk__in=context.found.get("uses", [])))
    elif uses is not None:
        used = _ids_of_named(offered, uses)
    if used is not None:  # what the editor cannot see stays as it is
        used |= _ids(context.uses.all()) - _ids(offered)
    _store(actor, context, texts=texts, uses=used)


def usable_projects(actor: Actor, project: Project) -> ProjectQuerySet:
    return _others(project).visible_to(actor)


def _others(project: Project) -> ProjectQuerySet:
    return Project.objects.filter(workspace=project.workspace_id).exclude(pk=project.pk)


def _ids(projects: ProjectQuerySet) -> set[int]:
    return set(projects.values_list("pk", flat=True))


def _ids_of_named(offered: ProjectQuerySet, slugs: Collection[str]) -> set[int]:
    ids = dict(offered.values_list("slug", "pk"))
    if unknown := sorted(set(slugs) - ids.keys()):
        raise Invalid(
            f"uses: This workspace has no other project {unknown[0]!r}, or you cannot see it.",
            field="uses",
        )
    return {ids[slug] for slug in slugs}


def _context_of(project: Project) -> Context:
    stored = Context.objects.filter(project=project).select_related("current").first()
    return stored or Context.objects.create(
        project=project, current=ContextVersion.objects.create(project=project)
    )


def _store(
    actor: Actor, context: Context, *, texts: Mapping[str, str], uses: set[int] | None
) -> None:
    project, before = context.project, {n: getattr(context.current, n) for n in TEXT_FIELDS}
    changed = [name for name, text in texts.items() if text != before[name]]
    if changed:
        context.current = ContextVersion.objects.create(project=project, **{**before, **texts})
    context.save()
    if uses is not None and uses != _ids(context.uses.all()):
        context.uses.set(uses)
        changed.append("uses")
        for used in context.uses.filter(context=None):
            _context_of(used)  # a briefing names a project by pointing at its context
    if changed:
        journal.record(
            actor, "context.updated", project, workspace_id=project.workspace_id, changed=changed
        )
