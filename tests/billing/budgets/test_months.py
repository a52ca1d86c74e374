from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection

from billing.budgets.actions import remove_budget
from billing.models import Alert, Budget
from tests.billing.budgets.spending import ALERTS, UNPRICED, cap, cost, marks
from tests.cast import API, DOCS, WEB
from workspaces.actor import Actor
from workspaces.errors import Forbidden, Invalid
from workspaces.models import JournalEntry, Project


def refusal_of_managed_run(person, project=WEB, *, expect):
    body = {"kind": "implement", "prompt": "Go", "managed": True}
    return person.post(f"{project}/runs", body, expect=expect)["error"]


def test_each_mark_is_raised_once_and_again_under_a_higher_cap(cast):
    cap(cast, month=100)
    run = cast.member.start()
    for number, dollars in enumerate([49, 1, 1, 29, 20, 5]):
        report = {"key": str(number), "usage": cost(dollars)}
        run.report(**report)
        run.report(**report)
    assert marks("month") == [50, 80, 100]
    cap(cast, month=300)
    run.report(usage=cost(45))
    assert marks("month") == [50, 80, 100, 50]


def test_a_leap_raises_its_highest_mark_and_a_correction_raises_no_lower_one(cast):
    cap(cast, month=100)
    run = cast.member.start()
    run.report(usage=cost(90, key="total"))
    run.report(usage=cost(60, key="total"))
    assert marks("month") == [80]


def test_a_cap_below_what_is_already_spent_alerts_at_once(cast):
    cast.member.start().report(usage=cost(5))
    cap(cast, month=5)
    assert marks("month") == [100]


def test_reports_that_race_raise_each_mark_once(committed_cast):
    cast = committed_cast
    cap(cast, month=6)

    def spend(run):
        try:
            run.report(usage=cost(1))
        finally:
            connection.close()

    runs = [cast.member.start(project) for project in (WEB, API, DOCS) * 2]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(spend, runs))
    assert marks("month") == [50, 80, 100]


def test_a_spent_month_refuses_managed_runs_and_nothing_else_until_it_ends(cast, time_machine):
    time_machine.move_to(datetime(2031, 1, 31, 23, 58, tzinfo=UTC))
    cap(cast, month="7.31")
    assert cast.member.start().report(usage=cost(8))["stop"] is False
    refusal = refusal_of_managed_run(cast.outsider, expect=409)
    assert (refusal["code"], "7.31" in refusal["message"]) == ("budget_spent", False)
    refusal_of_managed_run(cast.reader, expect=403)
    run = cast.member.start()

    time_machine.move_to(datetime(2031, 2, 1, tzinfo=UTC))
    assert refusal_of_managed_run(cast.member, expect=409)["code"] == "no_remote"
    run.report(usage=cost(8))
    assert marks("month") == [100, 100]


def test_a_projects_month_counts_and_binds_that_project_alone(cast):
    cap(cast, month=100)
    cap(cast, cast.web, month=10)
    cast.member.start(API).report(usage=cost(20))
    assert marks("month") == []
    cast.member.start().report(usage=cost(10))
    assert Alert.objects.get().project == cast.web
    assert refusal_of_managed_run(cast.member, WEB, expect=409)["code"] == "budget_spent"
    assert refusal_of_managed_run(cast.member, API, expect=409)["code"] == "no_remote"


def test_an_import_counts_toward_the_month_in_which_it_happened(cast, time_machine):
    time_machine.move_to(datetime(2031, 2, 10, tzinfo=UTC))
    cap(cast, month=10)
    cast.member.record(key="old", usage=cost(99, at="2031-02-01T00:30:00+01:00"))
    assert marks("month") == []
    cast.member.record(key="new", usage=cost(5, at="2031-02-01T00:00:00Z"))
    assert marks("month") == [50]


def test_unpriced_tokens_are_not_taken_for_nothing(cast):
    cap(cast, month=10)
    run = cast.member.start()
    run.report(usage=[UNPRICED])
    run.report(usage=cost(5))
    page = cast.member.read(ALERTS)
    assert page.count("The budget of Acme cannot count some of") == 1
    assert "$5.00 of $10.00. Unpriced tokens come on top." in page


def test_only_an_admin_sets_or_removes_a_budget_and_the_journal_has_it(cast):
    budget = cap(cast, run="2.5")
    assert cap(cast, run="2.50") == budget
    by_agent = Actor(cast.admin.user, agent_in=cast.web)
    for actor in (cast.member.actor, cast.outsider.actor, cast.rival.actor, by_agent):
        with pytest.raises(Forbidden):
            cap(cast, run=99, by=actor)
        with pytest.raises(Forbidden):
            remove_budget(actor=actor, budget=budget)
    remove_budget(actor=cast.admin.actor, budget=budget)
    entries = JournalEntry.objects.filter(action__startswith="budget.").order_by("pk")
    assert [(entry.action, entry.details) for entry in entries] == [
        ("budget.set", {"run_usd": "2.50"}),
        ("budget.removed", {}),
    ]
    assert not Budget.objects.exists()


@pytest.mark.parametrize("month", [None, "0", "-1", "0.001", "1e9", "NaN", "Infinity"])
def test_a_cap_that_makes_no_sense_is_refused(cast, month):
    with pytest.raises(Invalid):
        cap(cast, month=month)


def test_a_budget_cannot_name_another_workspaces_project(cast):
    with pytest.raises(Invalid, match="belongs to another workspace"):
        cap(cast, Project.objects.get(workspace__slug="rival"), run=1)
