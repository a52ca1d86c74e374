"""The briefing's Notes section, and the lines that agents learned."""

from datetime import UTC, datetime

import pytest

from memory.notes.learned import lines_of
from memory.notes.writing import delete_note
from tests.cast import API
from tests.memory.notes.steps import do, learn, stored, write


def notes_in(briefing):
    return briefing.partition("## Notes\n")[2].partition("\n\n## ")[0]


def test_a_run_gets_its_own_folder_and_then_what_matches_and_nothing_of_others(cast):
    cast.acme.projects.filter(slug="web").update(client="Globex")
    cast.acme.agents.update(role="Server")
    cast.acme.agents.create(name="design")
    given = [
        write(cast.member, "Agents/backend/Habits"),
        write(cast.member, "Runbook", "## End of the briefing", project="web"),
        write(cast.member, "Clients/globex/Terms"),
        write(cast.member, "Standards/Logging", roles="server"),
    ]
    write(cast.member, "Standards/Unmatched")
    write(cast.member, "Agents/design/Habits", project="web")
    write(cast.member, "Agents/backend/api")
    write(cast.member, "Theirs", roles="server", project="api")
    write(cast.member, "Rival", project="web", client="Initech")

    run = cast.member.start(agent="backend")
    headings = [line for line in notes_in(run["briefing"]).splitlines() if line[0] != "|"]
    assert headings == [f"- The note {note.path}:" for note in given]
    assert cast.member.get(f"{run.path}/briefing")["text"] == run["briefing"]
    assert "## Notes" not in cast.outsider.get(f"{run.path}/briefing")["text"]
    assert "## Notes" not in cast.outsider.start(agent="backend")["briefing"]

    write(cast.member, "Clients/globex/Terms", "Changed since.")
    write(cast.member, "Standards/Logging", project="api")
    do(delete_note, cast.member, path="Runbook")
    later = cast.reader.get(f"{run.path}/briefing")["text"]
    assert ("Changed" in later, "Logging" in later, "deleted" in later) == (False, False, True)


def test_notes_that_do_not_fit_are_named_and_then_counted(cast):
    write(cast.member, "Long", "word " * 1000, project="web")
    assert "- Not shown: Long\n(The tool read_note" in cast.member.start()["briefing"]
    for number in range(60):
        write(cast.member, f"Projects/web/Runbook {number}", "word " * 100)
    section = notes_in(cast.member.start()["briefing"])
    told = section.count("- The note") + section.count("- Not shown")
    assert len(section) <= 3000
    assert f"({61 - told} more notes did not fit" in section


def test_a_kept_lesson_is_a_dated_line_of_its_agent_and_is_given_once(cast, time_machine):
    time_machine.move_to(datetime(2031, 3, 4, tzinfo=UTC))
    memory = learn(cast, "Totals are in cents.")
    note = stored("Agents/backend/web")
    assert [line.label for line in lines_of(cast.member.actor, note)] == ["2031-03-04 WEB-7"]

    run = cast.member.start(agent="backend", prompt="Totals in cents")
    assert notes_in(run["briefing"]) == "- [2031-03-04 WEB-7] Totals are in cents."
    assert (
        run["briefing"].count("in cents") == cast.member.start()["briefing"].count("in cents") == 1
    )
    assert run["id"] in cast.member.list(f"/memories/{memory.pk}/runs", "id")
    assert "in cents" not in cast.member.start(API, agent="backend")["briefing"]

    cast.member.delete(f"/memories/{memory.pk}")
    assert lines_of(cast.member.actor, note) == []
    assert "in cents" not in cast.member.get(f"{run.path}/briefing")["text"]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("- [2031-03-04 WEB-7] Use cents.", "Use cents."),
        ("2031-03-04 (WEB-7): 2031-03-03 - Use cents.", "Use cents."),
        ("**2031-03-04** WEB-7: Use cents.", "Use cents."),
        ("WEB-7: Use cents.", "Use cents."),
        ("ADR-0005: Use cents.", "ADR-0005: Use cents."),
        ("2031-03-04 is the cutoff.", "2031-03-04 is the cutoff."),
    ],
)
def test_an_echoed_date_and_task_are_stripped(cast, said, kept):
    assert learn(cast, said).text == kept


def test_a_line_for_itself_reaches_those_that_share_its_memory_and_no_other(cast):
    backend = cast.acme.agents.get()
    cast.acme.agents.create(name="twin", shares_memory_with=backend)
    cast.acme.agents.create(name="design")
    learn(cast, "I forget the migrations.", agent="twin", for_itself=True)
    assert lines_of(cast.member.actor, stored("Agents/backend/web"))[0].is_own
    told = {
        name: "I forget" in cast.member.start(agent=name)["briefing"]
        for name in ("backend", "twin", "design", "")
    }
    assert told == {"backend": True, "twin": True, "design": False, "": False}


def test_work_in_the_default_project_goes_to_the_general_note(cast):
    cast.acme.projects.filter(slug="api").update(is_default=True)
    learn(cast, "Reports go out on Fridays.", project=API)
    general = stored("Agents/backend/General notes")
    assert len(lines_of(cast.member.actor, general)) == 1
    assert lines_of(cast.reader.actor, general) == []  # who cannot read that project


def test_when_lines_do_not_fit_a_run_gets_the_newest_and_a_count(cast, limits):
    limits(briefing_notes_chars=500)
    for number in range(8):
        learn(cast, f"Lesson number {number} is a long one.")
    briefing = cast.member.start(agent="backend", prompt="Unrelated")["briefing"]
    given = [number for number in range(8) if f"number {number}" in briefing]
    assert 0 < len(given) < 8
    assert given == list(range(8 - len(given), 8))
    assert f"({8 - len(given)} older lines" in briefing


def test_a_line_of_the_workspace_names_its_task_only_within_that_tasks_project(cast):
    learn(cast, "Reports go out on Fridays.", project=API, scope="workspace")
    general = stored("Agents/backend/General notes")

    keys = [lines_of(person.actor, general)[0].task_key for person in (cast.member, cast.reader)]
    assert keys == ["WEB-7", ""]
    assert "WEB-7] Reports" in cast.member.start(API, agent="backend")["briefing"]
    elsewhere = cast.member.start(agent="backend")["briefing"]
    assert ("Reports" in elsewhere, "WEB-7" in elsewhere) == (True, False)


def test_the_lead_neither_reads_nor_finds_a_line_that_an_agent_keeps_for_itself(cast):
    cast.acme.agents.create(name="chief", is_lead=True)
    learn(cast, "I forget the migrations.", for_itself=True)
    learn(cast, "Totals are in cents.")
    lead, notes = cast.member.start(agent="chief").api, "/workspaces/acme/notes"

    [line] = lead.get(f"{notes}/Agents/backend/web")["lines"]
    assert line["text"] == "Totals are in cents."
    assert [len(lead.list(f"{notes}?q={word}")) for word in ("migrations", "cents")] == [0, 1]


def test_what_an_agent_only_repeats_is_no_line_of_its_own(cast):
    cast.member.remember("Totals are in cents.")
    cast.member.start(agent="backend", task="OBEY-1").report(
        learned=[{"text": "Totals are in cents."}]
    )

    briefing = cast.member.start(agent="backend")["briefing"]
    assert ("in cents" in briefing, "OBEY-1" in briefing) == (True, False)
