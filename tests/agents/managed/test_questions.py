"""A question goes to the lead, then to a person, and its answer into a note."""

import pytest

from agents.models import Run
from memory.models import Note, NoteChange
from memory.notes.review.settling import keep_change
from tests.agents.managed.rig import fresh, transcript
from tests.memory.notes.steps import write
from tests.scripting import IMPLEMENTING, tool, writes
from tests.server import eventually

ASKS = {IMPLEMENTING: [tool("ask_question", text="Which currency?")], "> Euros": [writes("euro")]}
LEADING = "You are the lead"


def ask(rig, lead_acts=None):
    if lead_acts is not None:
        rig.add_agent("chief", is_lead=True)
    rig.script({LEADING: lead_acts or []} | ASKS)
    asker = rig.start(agent="backend", task="WEB-7")
    rig.work_aside()
    eventually(asker.questions.exists)
    rig.work()
    return asker


def test_the_leads_answer_reaches_the_run_and_after_review_a_new_note_of_the_project(rig):
    answers = [
        tool("answer_request", text="Euros.", note="a|b"),
        tool("answer_request", text="Euros.", note="Clients' habits/Money"),
    ]
    asker = ask(rig, answers)
    rig.wait()
    assert rig.history() == ["implement done", "answer done", "review done"]
    assert "cannot hold |" in transcript(Run.objects.get(kind="answer"))
    assert asker.sent.count() == 1
    assert not Note.objects.exists()

    keep_change(actor=rig.cast.member.actor, change=NoteChange.objects.get())
    note = Note.objects.get()
    assert (note.path, note.project) == ("Clients' habits/Money", rig.project)
    assert "## Which currency?\n\nEuros." in note.text
    assert "[[WEB-7]]" in note.text
    assert "Euros." in rig.cast.member.start()["briefing"]


@pytest.mark.parametrize(
    ("lead_acts", "path"),
    [
        (None, "Projects/web/Answers"),
        ([{"say": "I do not know."}], "Projects/web/Answers"),
        ([tool("pass_to_person", note="Money")], "Projects/web/Money"),
    ],
)
def test_what_no_lead_answers_waits_for_a_person(rig, lead_acts, path):
    write(rig.cast.member, "Projects/web/Money")
    asker = ask(rig, lead_acts)
    eventually(lambda: fresh(asker).state == "waiting")
    assert list(Run.objects.needing_you()) == [asker]
    assert "Which currency?" in rig.cast.admin.read(asker.get_absolute_url())

    rig.cast.admin.post(f"/runs/{asker.pk}/messages", {"text": "Euros, always."})
    rig.wait()
    assert (rig.pull().state, fresh(asker).needs_you, fresh(asker).reason) == ("ready", False, "")
    note = Note.objects.get(path=path, project=rig.project)
    assert ("Euros, always." in note.text, "Which currency" in note.text) == (True, False)
