import pytest

from agents.models import Run
from sessions.models import Task
from tests.agents.work.conftest import PAGES, advance, queue
from workspaces.models import Project


@pytest.fixture
def plan(team):
    run = advance(queue(team, "plan", prompt="Add coupons"), "done")
    for title in ("Model", "Form", "Docs"):
        run.proposed_tasks.create(title=title, description=f"About the {title}.")
    return run


def settle(person, plan, verdict, titles, **more):
    ids = plan.proposed_tasks.filter(title__in=titles).values_list("pk", flat=True)
    form = {"verdict": verdict, "proposals": list(ids), **more}
    return person.pages.post(f"/runs/{plan.pk}/plan/", form, follow=True)


def test_some_are_accepted_and_the_rest_declined_and_a_repeat_changes_nothing(team, plan):
    assert "with 3 proposed tasks" in team.member.read(f"{PAGES}/tasks/")
    for _ in range(2):
        page = settle(team.member, plan, "accept", ["Model", "Form"], agent="backend").text
    assert page.count(">Accepted<") == 2
    assert sorted(Run.objects.queued().values_list("task__key", flat=True)) == ["WEB-1", "WEB-2"]
    assert "with 1 proposed task:" in team.member.read(f"{PAGES}/tasks/")

    team.member.post(f"/runs/{plan.pk}/plan", {"accept": False})
    proposals = team.member.post(f"/runs/{plan.pk}/plan", {"accept": True})["proposals"]
    assert [each["task"] for each in proposals] == ["WEB-1", "WEB-2", None]
    assert "A plan waits" not in team.member.read(f"{PAGES}/tasks/")


def test_nothing_is_accepted_when_the_agent_cannot_start(team, plan):
    Project.objects.update(remote="")
    page = settle(team.member, plan, "accept", ["Form"], agent="backend").text
    assert "no remote" in page
    assert page.count(" checked>") == 1
    assert "Select at least one" in settle(team.member, plan, "accept", []).text
    assert not Task.objects.exists()


def test_only_a_person_who_writes_settles_this_plans_proposals(team, plan):
    page = team.reader.read(plan.get_absolute_url())
    assert "About the Form." in page
    assert "Accept selected" not in page
    for caller in (team.reader, team.member.agent):
        caller.post(f"/runs/{plan.pk}/plan", {"accept": True}, expect=403)
    other = queue(team, "plan", prompt="Other").proposed_tasks.create(title="Elsewhere")
    team.member.post(f"/runs/{plan.pk}/plan", {"accept": True, "proposals": [other.pk]}, expect=400)
    assert not Task.objects.exists()
