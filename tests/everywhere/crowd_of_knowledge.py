"""The crowd's memories, decisions, notebook versions, context and reviews."""

from datetime import timedelta

from django.utils import timezone

from memory.models import Context, ContextVersion, Decision, Evidence, Kind, Memory, Origin, Status
from memory.notes.notebook import notebook_of, write
from sessions.models import PullRequest


def add_knowledge(world, n, *, run, project, given_to):
    """`run` is in web, and `project` is new. The world's first memory and decision grow too."""
    web = run.project
    _add_wording(Memory.objects.get(pk=world.things["memory"][0].ids["memory"]), run)
    for scope in (web, None):
        _add_memory(run, scope, Status.CANDIDATE)
        _add_memory(run, scope, Status.DISMISSED, audience=run.agent)
    long_ago = timezone.now() - timedelta(days=365)
    _add_memory(run, None, Status.KEPT, created_at=long_ago)
    _add_memory(run, web, Status.KEPT, created_at=long_ago, audience=run.agent, flag="It is gone.")
    _add_memory(run, web, Status.KEPT, for_notebook=True, kept_by="trusted")
    _add_memory(run, project, Status.CANDIDATE)
    _give(n, _add_memory(run, web, Status.KEPT, audience=run.agent), given_to)
    _add_decisions(n, run, project, successor=world.things["decision"][0].ids["decision"])
    _add_documents(n, run, project, given_to)
    reviewed = PullRequest.objects.get(project=web, number=world.named("acme/web").ids["pull"])
    reviewed.reviews.create(verdict="comment", text="Hi", user=run.user, by_agent=False)


def _add_wording(memory, run):
    version = memory.versions.create(number=run.pull_request.number, text="Hi", editor=run.user)
    run.briefing.items.create(position=0, version=version, reason="recent")
    _add_source(memory, run)


def _add_memory(run, project, status, **fields):
    text = f"Lesson {run.pull_request.number}, {status} {' '.join(fields)}"
    memory = run.project.workspace.memories.create(
        project=project,
        status=status,
        origin=Origin.LEARNED,
        kind=Kind.LESSON,
        text=text,
        statement=text,
        version=1,
        **fields,
    )
    memory.versions.create(number=1, text=text)
    _add_source(memory, run)
    return memory


def _give(n, memory, run):
    run.briefing.items.create(position=100 + n, version=memory.versions.get(), reason="recent")
    run.briefing.too_large.add(memory)
    _add_source(memory, run)


def _add_source(memory, run):
    source = memory.sources.create(
        origin=Origin.LEARNED,
        by_member=True,
        user=run.user,
        agent=run.agent,
        project=run.project,
        session=run.session,
        run_id=run.pk,
        pull_request=run.pull_request,
        path=f"notes/{run.pull_request.number}.md",
    )
    Evidence.objects.create(source=source, session=run.session, seq=1, text="Seen")


def _add_decisions(n, run, project, *, successor):
    about = {"title": f"Choice {n}", "decision": "So.", "author": run.user, "agent": run.agent}
    about |= {"session": run.session, "run_id": run.pk, "by_agent": True}
    settled = about | {"settled_by": run.user, "settled_at": timezone.now()}
    log = run.project.decisions
    log.create(number=100 + n, status="proposed", **about)
    log.create(number=200 + n, status="superseded", superseded_by_id=successor, **settled)
    accepted = log.create(number=300 + n, status="accepted", **settled)
    _add_memory(run, run.project, Status.KEPT, decision=accepted)
    Decision.objects.create(project=project, number=1, status="proposed", **about)


def _add_documents(n, run, project, given_to):
    notebook = run.project.notes.get(is_notebook=True)
    notebook.versions.create(number=100 + n, text=f"Line {n}", editor=run.user, agent=run.agent)
    write(notebook_of(project), f"Marked notebook {n}.", editor=run.user)

    version = ContextVersion.objects.create(project=project, stack="Go", environments="live")
    Context.objects.create(project=project, current=version).uses.add(run.project)
    run.project.context.uses.add(project)
    given_to.briefing.items.create(position=200 + n, context=version, reason="uses")
