from agents.models import AgentRequest, Job
from tests.agents.work.conftest import PAGES, advance, queue


def test_the_whole_prompt_is_shown_in_order_and_instructions_only_to_members(team):
    team.member.remember("Totals are in cents", pinned=True)
    run = queue(team, "implement", prompt="Round totals")
    assert 'class="state queued"' in team.member.read(run.get_absolute_url())
    Job.objects.update(instructions="Keep commits small.", assignment="<Round> on a branch")

    page = team.reader.read(run.get_absolute_url())
    parts = ("Totals are in cents", "Keep commits small.", "&lt;Round&gt; on a branch")
    assert sorted(parts, key=page.index) == list(parts)
    assert team.reader.get(f"/runs/{run.pk}/prompt")["instructions"] == parts[1]

    page = team.outsider.read(run.get_absolute_url())
    assert "Left out" in page
    assert parts[1] not in page
    assert team.outsider.get(f"/runs/{run.pk}/prompt")["instructions"] is None


def test_each_place_with_message_says_how_it_arrives(team, pull):
    run = queue(team, "revise", pull_request=7)
    places = (run.get_absolute_url(), f"{PAGES}/", pull.get_absolute_url())
    assert all("goes with its first prompt" in team.member.read(place) for place in places)
    advance(run)
    for steers, words in ((True, "agent in mid-turn"), (False, "turn ends"), (None, "not known")):
        Job.objects.update(steers=steers)
        assert all(words in team.member.read(place) for place in places)


def test_a_failure_and_requests_to_fellow_agents_are_shown(team):
    asker = advance(queue(team, "implement", prompt="Round"), "failed", reason="Its worker died.")
    for private, question in ((False, "Which currency?"), (True, "Which secret plan?")):
        answering = queue(team, "answer", prompt=question, private=private)
        AgentRequest.objects.create(asker=asker, run=answering, answer="Euros.")

    page = team.reader.read(asker.get_absolute_url())
    assert all(words in page for words in ("Its worker died.", "Which currency?", "Euros."))
    assert "secret plan" not in page
    assert asker.get_absolute_url() in team.member.read(answering.get_absolute_url())
