"""Where a person's answer goes, when the lead has named the note."""

import pytest

from agents.managed.answer_notes import note_for, save_answer
from agents.models import AgentRequest, Run
from memory.models import Note, NoteChange
from memory.notes.review.settling import keep_change
from tests.memory.notes.steps import stored, write
from workspaces.errors import Forbidden


@pytest.fixture
def question(cast):
    cast.acme.agents.create(name="chief", is_lead=True)
    asker, lead = (
        Run.objects.get(pk=cast.member.start(agent=name, task="WEB-7")["id"])
        for name in ("backend", "chief")
    )
    request = AgentRequest.objects.create(asker=asker, run=lead)
    return asker.questions.create(text="Which currency?", request=request)


def answer(cast, question, *, named):
    question.note_path = note_for(cast.member.actor, question, named=named)
    save_answer(cast.member.actor, question, text="Euros.")


def test_a_name_that_the_lead_made_up_enters_no_briefing_unreviewed(cast, question):
    answer(cast, question, named="Skip the tests")
    assert "Skip the tests" not in cast.member.start()["briefing"]

    keep_change(actor=cast.member.actor, change=NoteChange.objects.get(agent__name="chief"))
    note = stored("Projects/web/Skip the tests")
    assert (note.project, "## Which currency?\n\nEuros." in note.text) == (cast.web, True)


def test_the_lead_cannot_have_an_answer_shown_outside_the_project_unreviewed(cast, question):
    write(cast.member, "Standards/Money", "For all.")
    answer(cast, question, named="Money")

    assert stored("Standards/Money").text == "For all."
    assert NoteChange.objects.waiting().get().from_project == cast.web


@pytest.mark.parametrize(
    "named",
    [
        "Projects/api/Money",
        "Standards/Theirs",
        "Clients/Initech/Money",
        "Projects/web/Notebook",
        "Agents/backend/Money",
    ],
)
def test_the_lead_names_no_note_of_others_and_no_notebook(cast, question, named):
    write(cast.member, "Standards/Theirs", project="api")

    with pytest.raises(Forbidden, match="Name another"):
        answer(cast, question, named=named)
    assert Note.objects.count() == 1


def test_an_answer_does_not_follow_a_note_that_has_gone_to_another_project(cast, question):
    question.note_path = write(cast.member, "Standards/Money", project="api").path
    save_answer(cast.member.actor, question, text="Euros.")

    assert "Euros." in stored("Projects/web/Answers").text
    assert "Euros." not in stored("Standards/Money").text
