import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.models import Alert
from tests.billing.budgets.spending import ALERTS, cap, cost
from tests.cast import API


def in_top_bar(person):
    count = re.search(r'id="count-alerts"[^>]*>(\d+)', person.read("/p/acme/web/"))
    return int(count[1]) if count else 0


def dismiss(person, alert, **fields):
    return person.pages.post(f"{ALERTS}{alert.pk}/dismiss/", fields).status_code


def test_an_alert_is_for_the_members_who_may_read_its_project(cast):
    cap(cast, run=10, month=30)
    cast.member.start(API).report(usage=cost(8))
    cast.member.start().report(usage=cost(8))
    people = (cast.admin, cast.member, cast.reader, cast.outsider)
    assert [in_top_bar(person) for person in people] == [3, 3, 2, 0]
    assert "A run in api" in cast.member.read(ALERTS)
    assert "A run in api" not in cast.reader.read(ALERTS)
    hidden = Alert.objects.get(project=cast.api)
    strangers = (cast.reader, cast.outsider, cast.rival)
    assert [dismiss(person, hidden) for person in strangers] == [404, 403, 403]
    assert [person.pages.get(ALERTS).status_code for person in strangers] == [200, 403, 403]


def test_a_private_runs_alert_is_as_private_as_its_session(cast):
    cap(cast, run=10)
    cast.member.start(private=True, prompt="Plan the layoffs").report(usage=cost(8))
    assert (in_top_bar(cast.member), in_top_bar(cast.admin)) == (1, 0)
    assert "Plan the layoffs" in cast.member.read(ALERTS)
    assert "No alerts" in cast.admin.read(ALERTS)


def test_dismissing_clears_ones_own_top_bar_and_spares_what_came_later(cast):
    cap(cast, run=10)
    for _ in range(3):
        cast.member.start().report(usage=cost(8))
    _, second, _ = Alert.objects.all()
    assert [dismiss(cast.member, second) for _ in range(2)] == [302, 302]
    assert (in_top_bar(cast.member), in_top_bar(cast.admin)) == (2, 3)
    dismiss(cast.member, second, and_older="1")
    assert in_top_bar(cast.member) == 1
    assert cast.member.read(ALERTS).count("has used 80% of its budget") == 3


def test_a_higher_mark_takes_the_place_of_a_lower_one(cast):
    cap(cast, run=10, month=10)
    run = cast.member.start()
    for dollars in (5, 3, 2):
        run.report(usage=cost(dollars))
    waiting = cast.member.read("/w/acme/needs-you/")
    assert (in_top_bar(cast.member), waiting.count("has used all of its budget")) == (2, 2)
    assert "has used 50% of its budget" in cast.member.read(ALERTS)


def test_an_alert_leaves_the_top_bar_by_itself_after_a_month(cast):
    cap(cast, month=10)
    cast.member.start().report(usage=cost(5))
    Alert.objects.update(created_at=Alert.objects.get().created_at - timedelta(days=32))
    assert in_top_bar(cast.member) == 0


def test_more_alerts_take_no_more_queries(cast):
    def queries_after(runs):
        for _ in range(runs):
            cast.member.start().report(usage=cost(8))
        cast.member.read(ALERTS)
        with CaptureQueriesContext(connection) as queries:
            cast.member.read(ALERTS)
        return len(queries)

    cap(cast, run=10)
    assert queries_after(2) == queries_after(10)


def test_a_months_alert_leaves_the_top_bar_when_its_own_cap_is_raised(cast):
    cap(cast, month=10)
    cap(cast, cast.web, month=10)
    cast.member.start().report(usage=cost(10))
    assert in_top_bar(cast.member) == 2

    cap(cast, cast.web, month=100)
    assert in_top_bar(cast.member) == 1
    cap(cast, month=100)
    assert in_top_bar(cast.member) == 0
    assert cast.member.read(ALERTS).count("has used all of its budget") == 2
