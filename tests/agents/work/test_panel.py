from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from agents.actions.lifecycle import stop_run
from agents.managed.verdicts import approve_merge, close_pull_request
from agents.models import Pipeline
from agents.work.panel import pull_request_panels
from tests.agents.work.conftest import advance, hold, queue


def panel_of(pull, viewer=None):
    pull.refresh_from_db()
    return pull_request_panels([pull], viewer=viewer and viewer.actor)[pull.pk]


def test_the_stage_follows_the_runs(team, pull):
    assert panel_of(pull).label == "Ready for you"
    run = queue(team, "revise", pull_request=7)
    assert panel_of(pull).label == "Queued"

    advance(run, current_step="Editing cart.py")
    queue(team, "review", pull_request=7)
    Pipeline.objects.update(revisions=2)
    panel = panel_of(pull)
    assert (panel.agent, panel.label) == ("backend", "Revising")
    assert (panel.current_step, str(panel.revision)) == ("Editing cart.py", "revision 2 of 3")

    stop_run(actor=team.member.actor, run=run)
    assert panel_of(pull).label == "Stopping"
    advance(run, "stopped")
    panel = panel_of(pull)
    assert (panel.label, panel.reason) == ("Needs you", "member asked this run to stop.")
    assert panel.current_step == ""

    approve_merge(actor=team.member.actor, project=team.web, number=7)
    assert panel_of(pull).label == "In the merge queue"
    close_pull_request(actor=team.member.actor, project=team.web, number=7)
    assert panel_of(pull).label == "Closed"


def test_a_hold_gives_the_latest_reason(team, pull):
    hold(queue(team, "revise", pull_request=7), "An old reason.")
    hold(queue(team, "revise", pull_request=7), "Checks still fail after 3 revisions.")
    assert panel_of(pull).reason == "Checks still fail after 3 revisions."


def test_time_is_that_of_all_its_runs(team, pull):
    for minutes in (2, 3):
        began = timezone.now() - timedelta(minutes=minutes)
        advance(queue(team, "review", pull_request=7), "done", started_at=began)
    assert panel_of(pull).elapsed // timedelta(minutes=1) == 5


def test_private_runs_and_costs_are_only_for_those_who_may_see_them(team, pull):
    for private, cost in ((False, 1), (True, 2)):
        run = team.member.start(kind="review", pull_request=7, private=private)
        usage = [{"key": "1", "model": "m", "input": 5, "output": 5, "cost_usd": cost}]
        run.report(steps=[f"Step {cost}"], usage=usage)

    own, other = panel_of(pull, team.member), panel_of(pull, team.admin)
    assert (own.current_step, own.usage.cost_usd) == ("Step 2", Decimal(3))
    assert (other.current_step, other.usage.cost_usd) == ("Step 1", Decimal(1))
    for outside in (panel_of(pull, team.outsider), panel_of(pull)):
        assert (outside.current_step, outside.usage) == ("Step 1", None)
