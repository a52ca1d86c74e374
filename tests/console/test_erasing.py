from tests.console.steps import send, session, url
from tests.database import tables_holding
from tests.everywhere.database import nothing_stored

LEAK = "correct-horse-staple"


def test_erasing_counts_first_and_keeps_the_text_nowhere(cast, caplog):
    session(cast.member, "clean")
    cast.member.record(entries=[{"key": "1", "kind": "message", "text": f"It is {LEAK}."}])
    fields = {"workspace": cast.acme.pk, "text": LEAK}
    cast.admin.read(url("erase"))

    with nothing_stored():
        question = cast.admin.pages.post(url("erase"), fields)
    done = cast.admin.pages.post(url("erase"), fields | {"confirmed": "yes"})

    assert "<strong>1 place</strong>" in question.text
    assert "no-store" in question["Cache-Control"]
    assert "Erased in 1 place" in (page := cast.admin.read(done["Location"]))
    assert LEAK not in page + done["Location"] + caplog.text
    assert tables_holding(LEAK) == []


def test_memory_that_still_holds_it_is_pointed_out(cast):
    cast.member.remember(f"The door opens to {LEAK}")

    page = send(cast.admin, url("erase"), workspace=cast.acme.pk, text=LEAK, confirmed="yes")

    assert "Memory, decisions or names still hold it in 1 place." in page


def test_a_short_text_is_refused_and_stays_in_the_form(cast):
    page = send(cast.admin, url("erase"), workspace=cast.acme.pk, text="abc")

    assert "Give at least 6 characters" in page
    assert "abc</textarea>" in page
