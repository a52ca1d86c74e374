import re

import pytest

from agents.managed.questions import ask_question
from tests.agents.work.conftest import advance, open_pull, queue
from tests.billing.budgets.spending import cap, cost
from tests.cast import API
from tests.memory.decisions.steps import write as propose
from tests.memory.notes.steps import write

PAGE = "/w/acme/needs-you/"


def sections(person, query=""):
    found = re.findall(r'<section [^>]*id="(\w+)">(.*?)</section>', person.read(PAGE + query), re.S)
    return dict(found)


def counts(person):
    return re.findall(r'id="count-\w+"[^>]*>([^<]+)', person.read(PAGE))


@pytest.fixture
def busy(team):
    """One of each."""
    asker = advance(queue(team, "answer", prompt="Price the cart"))
    ask_question(actor=team.member.actor, run=asker, text="Which currency?")
    chat = advance(queue(team, "chat", prompt="Tidy up"))
    chat.permissions.create(title="rm -r <build>", options=[{"name": "Yes", "kind": "allow_once"}])
    team.member.post(f"{team.member.start(prompt='Rewrite it all').path}/stop")
    open_pull(team, 7)
    advance(queue(team, "plan", prompt="Add coupons"), "done").proposed_tasks.create(title="Form")
    propose(team.member.agent, title="Use cents")
    team.member.agent.remember("Seed the database first")
    write(team.member.start(agent="backend"), "Agents/backend/Habits", "Small commits")
    cap(team, run=10)
    team.member.start().report(usage=cost(8))
    return team


def test_stopped_work_says_who_or_what_stopped_it(cast):
    cap(cast, run=10)
    by_hand, too_dear = cast.member.start(), cast.member.start()
    cast.admin.post(f"{by_hand.path}/stop")
    by_hand.report(status="stopped")
    too_dear.report(usage=cost(11))
    too_dear.report(status="stopped")

    stopped = sections(cast.member)["stopped"]
    assert f"{cast.admin.user} asked this run to stop" in stopped
    assert "This run reached its budget" in stopped


def test_one_page_lists_all_that_the_top_bar_counts(busy):
    expected = {
        "questions": ["Which currency?", "rm -r &lt;build&gt;"],
        "stopped": ["Rewrite it all"],
        "alerts": ["A run in web"],
        "ready": ["Round totals"],
        "plans": ["Add coupons", "1 proposed task<"],
        "decisions": ["Use cents", "Accept"],
        "review": ["Seed the database first", "Agents/backend/Habits"],
    }
    shown = sections(busy.member)

    assert list(shown) == list(expected)
    for name, words in expected.items():
        assert [word for word in words if word not in shown[name]] == []
    assert "Which currency?" not in shown["stopped"]
    assert counts(busy.member) == [
        "3 need you",
        "1 alert",
        "1 to merge",
        "2 to decide",
        "2 to review",
    ]


def test_each_person_is_shown_only_what_they_can_settle(busy):
    assert list(sections(busy.reader)) == ["alerts"]
    assert list(sections(busy.outsider)) == ["questions", "stopped", "ready", "plans", "decisions"]
    assert "rm -r" not in busy.admin.read(PAGE)  # a request in somebody else's chat


def test_a_private_run_is_neither_listed_nor_counted_for_others(cast):
    run = cast.member.start(prompt="Rewrite it all", private=True)
    cast.member.post(f"{run.path}/stop")

    assert counts(cast.member) == ["1 needs you"]
    for person in (cast.admin, cast.outsider, cast.rival):
        assert (sections(person), counts(person)) == ({}, [])


def test_an_outside_collaborator_sees_stopped_work_without_its_cost(cast):
    run = cast.member.start()
    run.report(usage=cost(8))
    cast.member.post(f"{run.path}/stop")

    assert "$8" in sections(cast.member)["stopped"]
    assert "$" not in sections(cast.outsider)["stopped"]


def test_an_answer_takes_the_question_off_the_page(busy):
    asker = busy.web.runs.get(kind="answer")
    permission = busy.web.runs.get(kind="chat").permissions.get()

    busy.member.pages.post(f"/runs/{asker.pk}/message/", {"text": "Euros"})
    busy.member.call("PUT", f"/runs/{permission.run_id}/permissions/{permission.pk}", {"option": 0})

    assert "questions" not in sections(busy.member)
    assert counts(busy.member)[0] == "1 needs you"


def test_long_lists_show_their_first_few_and_lead_to_the_rest(cast):
    for number in range(12):
        cast.member.agent.remember(f"Lesson {number}.", API)
        cast.member.post(f"{cast.member.start().path}/stop")

    first, second = sections(cast.member), sections(cast.member, "?page=2")

    assert re.findall(r"Lesson (\d+)", first["review"]) == list("01234")
    assert '<span class="muted">12</span>' in first["review"]
    assert "/w/acme/context/review/" in first["review"]
    assert [page["stopped"].count('class="row run"') for page in (first, second)] == [10, 2]


def test_an_empty_page_says_what_will_appear(cast):
    assert "Nothing needs you" in cast.member.read(PAGE)
    assert counts(cast.member) == []
