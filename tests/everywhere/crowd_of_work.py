"""The crowd's variables, linked accounts, plans, checks and pull requests that are ready."""

from agents.models import AgentRequest, Pipeline, Run
from tests.everywhere.routes.managed import HEAD
from workspaces.encryption import Secret


def add_work(world, n, *, run, first_run):
    """`run` is in web. The world's first task and pull request grow, as does its managed run."""
    web, managed = run.project, Run.objects.get(pk=world.runs["managed run"]["id"])
    for project in (web, None):
        web.workspace.variables.create(project=project, name=f"NAME_{n}", value=Secret.of("Hi"))
    web.github.accounts().create(
        workspace=web.workspace, api_url=web.github.api_url, github_id=1_000 + n, user=run.user
    )
    ready = web.pull_requests.create(number=500 + n, state="ready", head=HEAD, task=first_run.task)
    Pipeline.objects.create(pull_request=ready, agent=run.agent)
    about = {"pull_request": ready, "project": web, "task": run.task}
    done = web.sessions.create(owner=run.user, **about)
    ended = {"status": "done", "ended_at": run.started_at, "briefing": done.briefings.create()}
    done.runs.create(kind="implement", user=run.user, agent=run.agent, **about, **ended)
    web.tasks.filter(pk=run.task_id).update(agent=run.agent)
    siblings = first_run.session.runs.filter(user=run.user)
    siblings.update(task=first_run.task)

    run.proposed_tasks.create(title="Hi")
    for plan in (first_run, managed):
        plan.proposed_tasks.create(title="Hi", task=run.task, settled_at=run.started_at)
    managed.checks.create(command="make", exit_code=n % 2, seconds=1)
    AgentRequest.objects.create(asker=managed, run=run, answer="Hi")
