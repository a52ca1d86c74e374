import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from billing.budgets.actions import set_budget
from tests.billing.usage.spending import PAGE, SONNET, USAGE, costs, item
from tests.cast import API, WEB


@pytest.fixture
def spent(cast):
    mixed = [item(cost_usd=1), item("b", input=100_000), item("c", model="homemade", input=5_000)]
    cast.member.start(agent="backend", pull_request=7).report(usage=mixed)
    cast.admin.record(API, pull_request=7, usage=[item(cost_usd=20, at="2026-03-01T00:00:00Z")])
    cast.admin.record(usage=[item(cost_usd=300, at="2025-12-31T23:59:59Z")])
    cast.rival.record("/repos/rival/web", usage=[item(cost_usd=4_000)])


def link_to(name, page):
    return PAGE + html.unescape(re.search(f'href="([^"]+)">{re.escape(name)}</a></th>', page)[1])


def test_reported_estimated_and_unpriced_are_kept_apart(cast, spent):
    usage = cast.member.get(USAGE)["usage"]

    assert (usage["reported_usd"], usage["estimated_usd"], usage["cost_usd"]) == (21, 0.3, 21.3)
    assert (usage["unpriced_tokens"], usage["incomplete"]) == (5_000, True)
    tiles = cast.member.read(PAGE).partition('id="totals"')[2].partition("</dl>")[0]
    assert all(text in tiles for text in ("$21.30", "$21.00", "$0.30", "5k"))


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("project", [("api", 20), ("web", 1.3)]),
        ("person", [("admin", 20), ("member", 1.3)]),
        ("agent", [("No agent", 20), ("backend", 1.3)]),
        ("model", [(SONNET, 21.3), ("homemade", None)]),
        ("pull_request", [("api #7", 20), ("web #7", 1.3)]),
    ],
)
def test_usage_is_split_with_the_dearest_first(cast, spent, by, expected):
    assert list(costs(cast.member, by).items()) == expected
    table = cast.member.read(f"{PAGE}?by={by}").partition('id="groups"')[2]
    assert table.index(expected[0][0]) < table.index(expected[1][0])


@pytest.mark.parametrize(
    ("period", "first_day", "steps", "cost"),
    [
        ("7d", "2026-03-09", 7, 1.3),
        ("30d", "2026-02-14", 30, 21.3),
        ("12m", "2025-04-01", 12, 321.3),
        ("2025-12", "2025-12-01", 31, 300),
        ("2026", "2026-01-01", 12, 21.3),
        ("2024-02", "2024-02-01", 29, None),
    ],
)
def test_a_period_has_a_step_for_each_day_or_month(cast, spent, period, first_day, steps, cost):
    answer = cast.member.get(f"{USAGE}?period={period}")

    assert (answer["first_day"], len(answer["steps"])) == (first_day, steps)
    assert answer["usage"]["cost_usd"] == cost
    assert f'value="{period}" selected' in cast.member.read(f"{PAGE}?period={period}")


def test_a_row_leads_into_its_own_usage(cast, spent):
    page = cast.member.read(link_to("web #7", cast.member.read(f"{PAGE}?by=pull_request")))
    assert "Project: web" in page
    assert "Pull request: 7" in page
    assert "$20.00" not in page

    assert link_to("member", page) == f"{PAGE}?by=agent&project=web&pull_request=7&person=member"
    assert costs(cast.member, "model", "&agent=backend&model=homemade") == {"homemade": None}


def test_bars_are_as_tall_as_their_amounts(cast):
    earlier = item("b", cost_usd=1, at="2026-03-14T00:00:00Z")
    cast.member.record(usage=[item(cost_usd=4), earlier, item("c", model="x", input=2_000)])

    cost, tokens = re.findall(r'<svg role="img".*?</svg>', cast.member.read(PAGE), re.DOTALL)
    bars = r'<rect class="(reported|estimated|unpriced)"[^>]* height="([\d.]+)%"'
    assert re.findall(bars, cost) == [("reported", "25.00"), ("reported", "100.00")]
    assert re.findall(bars, tokens)[1:] == [("reported", "25.00"), ("unpriced", "50.00")]
    assert cost.count("<circle") == 1


def test_a_member_sees_only_the_projects_that_they_may_read(cast, spent):
    assert costs(cast.reader, "person") == {"member": 1.3}
    assert costs(cast.reader, "project", "&project=api") == {}
    assert "api" not in cast.reader.pages.get(f"{PAGE}export.csv").getvalue().decode()
    assert costs(cast.member.start(API).api, "project") == {"api": 20}


@pytest.mark.parametrize(("who", "status"), [("outsider", 403), ("rival", 404)])
def test_usage_is_for_members(cast, who, status):
    cast.docs.delete()  # a public project would show the workspace to everyone
    person = getattr(cast, who)
    for path in (USAGE, f"{USAGE}/groups", "/workspaces/acme/providers"):
        person.get(path, expect=status)
    for url in (PAGE, f"{PAGE}export.csv"):
        assert person.pages.get(url).status_code == status


def test_a_private_session_counts_but_never_names_its_pull_request(cast):
    session = cast.member.record(pull_request=4242, private=True, usage=[item(cost_usd=5)])
    cast.member.start(pull_request=4242, private=True).report(usage=[item(cost_usd=1)])

    def check():
        assert costs(cast.admin, "person") == {"member": 6}
        assert costs(cast.admin, "pull_request") == {}
        assert cast.admin.get(f"{USAGE}?pull_request=4242")["usage"]["cost_usd"] is None
        assert b"4242" not in cast.admin.pages.get(f"{PAGE}export.csv").getvalue()

    check()
    cast.member.post(f"/sessions/{session['id']}/archive")
    cast.admin.delete(f"/sessions/{session['id']}")
    check()


def test_a_pull_request_follows_its_sessions_privacy_and_outlives_it(cast):
    session = cast.member.record(pull_request=7, usage=[item(cost_usd=5)])
    cast.member.record(private=True)
    assert costs(cast.admin, "pull_request") == {}

    cast.member.record(private=False)
    cast.member.post(f"/sessions/{session['id']}/archive")
    cast.admin.delete(f"/sessions/{session['id']}")
    assert costs(cast.admin, "pull_request") == {"web #7": 5}


def test_a_pull_request_that_is_named_late_gets_the_whole_session(cast):
    run, other = cast.member.start(), cast.member.start()
    for each in (run, other):
        each.report(usage=[item(cost_usd=1)])
    cast.member.post(f"{run.path}/report", {"pull_request": 7, "usage": [item("b", cost_usd=2)]})
    cast.member.start(session=other["session"], pull_request=8)

    assert costs(cast.member, "pull_request") == {"web #7": 3, "web #8": 1}


def test_the_months_budget_is_the_workspaces_or_the_chosen_projects(cast, spent):
    set_budget(actor=cast.admin.actor, workspace=cast.acme, month_usd=100, run_usd=None)
    set_budget(
        actor=cast.admin.actor, workspace=cast.acme, project=cast.api, month_usd=40, run_usd=None
    )

    assert "workspace has used at least <strong>21%" in cast.member.read(PAGE)
    assert "project has used <strong>50%" in cast.member.read(f"{PAGE}?project=api")
    assert "of its budget" not in cast.reader.read(f"{PAGE}?project=api")


def test_empty_pages_say_what_to_do(cast):
    assert "watchkeep import" in cast.member.read(PAGE)

    cast.member.record(usage=[item(at="2023-05-01T00:00:00Z")])
    page = cast.member.read(PAGE)
    assert "No usage in this period" in page
    assert '<option value="2023">' in page
    assert 'href="?period=2023-05">Show May 2023' in page


@pytest.mark.parametrize(
    "query",
    ["period=2026-13", "period=0000", "by=cost", "pull_request=x", "pull_request=0", "page=0"],
)
def test_a_wrong_query_is_refused_by_name(cast, query):
    response = cast.member.pages.get(f"{PAGE}?{query}")

    assert response.status_code == 400
    assert f"{query.partition('=')[0]}: " in response.text


@pytest.mark.parametrize("by", ["model", "pull_request"])
def test_the_page_makes_as_many_queries_for_fifty_rows_as_for_two(cast, by):
    counts = []
    for numbers in (range(1, 3), range(3, 51)):
        sessions = [
            {"key": str(n), "entries": [], "pull_request": n, "usage": [item(model=f"m{n}")]}
            for n in numbers
        ]
        for session in sessions:
            cast.member.post(f"{WEB}/sessions", session)
        cast.member.read(PAGE)
        with CaptureQueriesContext(connection) as queries:
            page = cast.member.read(f"{PAGE}?by={by}")
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "page=2" in page
