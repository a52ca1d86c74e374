import pytest

from tests.cast import MADE_UP_KEY
from tests.memory.notebook.steps import lines, put, text_of

SAID = "The cart needs Redis"
FORMS = ["remember", "add-to-notebook"]
ENTRIES = [
    {"kind": "message", "text": SAID},
    {"kind": "tool_call", "text": "make test", "tool": "Bash"},
    {"kind": "tool_result", "text": "word " * 2000},
    {"kind": "tool_result", "text": "For members", "tool": "mcp__watchkeep__recall"},
]


@pytest.fixture
def session(cast):
    return f"/sessions/{cast.member.record(entries=ENTRIES)['id']}"


@pytest.mark.parametrize("form", FORMS)
def test_writers_get_a_link_on_every_entry_that_leads_to_its_text(cast, session, form):
    page = cast.member.read(f"{session}/")

    assert [page.count(f'{session}/{form}/?seq={seq}"') for seq in (1, 2, 3, 4)] == [1] * 4
    assert f"{SAID}</textarea>" in cast.outsider.read(f"{session}/{form}/?seq=1")
    assert f"/{form}/" not in cast.reader.read(f"{session}/")


@pytest.mark.parametrize("form", FORMS)
def test_a_form_needs_write_and_an_entry_that_the_person_sees(cast, session, form):
    def status(person, seq):
        return person.pages.get(f"{session}/{form}/?seq={seq}").status_code

    asks = [(cast.reader, 1), (cast.rival, 1), (cast.outsider, 4), (cast.member, 5)]

    assert [status(*ask) for ask in asks] == [403, 404, 404, 404]
    assert status(cast.member, "x") == 400
    assert "Only members see this entry" in cast.member.read(f"{session}/{form}/?seq=4")


@pytest.mark.parametrize("form", FORMS)
def test_a_private_session_warns_its_owner_and_is_closed_to_others(cast, form):
    hidden = cast.member.record(entries=ENTRIES, private=True)
    address = f"/sessions/{hidden['id']}/{form}/?seq=1"

    assert "seen more widely" in cast.member.read(address)
    assert cast.admin.pages.get(address).status_code == 404


@pytest.mark.parametrize("form", FORMS)
def test_a_long_entry_is_cut_to_what_can_be_saved(cast, session, form):
    put(cast.member, "Some words")
    address = f"{session}/{form}/?seq=3"

    page = cast.member.pages.get(address)
    body = {"text": page.context["form"].initial["text"], "kind": "fact", "scope": "project"}

    assert "characters that fit" in page.text
    assert cast.member.pages.post(address, body).url == f"{session}/?page=1#e3"


@pytest.mark.parametrize("form", FORMS)
def test_a_refusal_keeps_what_was_typed(cast, session, form):
    body = {"text": f"Use {MADE_UP_KEY}", "kind": "fact", "scope": "project"}

    page = cast.member.pages.post(f"{session}/{form}/?seq=1", body).text

    assert "looks like a secret" in page
    assert f"{MADE_UP_KEY}</textarea>" in page


def test_what_is_added_is_in_the_notebook_at_once_and_only_once(cast, session):
    for body in [{}, {}, {"text": "# Steps\n1. Build"}, {"text": "# Steps\n1. Build"}]:
        cast.outsider.post(f"{session}/entries/1/notebook", body)

    assert text_of(cast) == f"- {SAID}\n\n# Steps\n1. Build"
    assert lines(cast, "candidate") == []


def test_a_full_notebook_refuses_more(cast, session):
    put(cast.member, "word " * 1200)

    assert "notebook is full" in cast.member.read(f"{session}/add-to-notebook/?seq=1")
    assert cast.member.post(f"{session}/entries/1/notebook", expect=409)["error"]["code"] == "full"


def test_remember_makes_a_candidate_with_the_entry_as_its_evidence(cast, session):
    body = {"text": "Start Redis first", "kind": "gotcha", "scope": "workspace"}

    memory = cast.member.post(f"{session}/entries/1/remember", body, expect=201)

    assert memory.items() >= (body | {"status": "candidate", "origin": "entry"}).items()
    assert memory["sources"][0]["evidence"] == SAID
    cast.member.post(f"{session}/entries/1/remember", body, expect=200)


def test_only_a_reviewer_keeps_it_in_the_same_step(cast, session):
    address, body = f"{session}/remember/?seq=1", {"text": SAID, "kind": "fact", "keep": ""}

    assert "Remember and keep" not in cast.outsider.read(address)
    assert cast.outsider.pages.post(address, body).status_code == 403
    assert cast.outsider.post(f"{session}/entries/1/remember")["status"] == "candidate"
    cast.member.pages.post(address, body | {"scope": "project"})
    assert SAID in cast.member.start()["briefing"]


def test_keeping_does_not_lift_a_restriction_or_show_it_to_a_non_member(cast, session):
    address = f"{session}/entries/1/remember"
    cast.member.post(f"/memories/{cast.member.post(address)['id']}/review", {"verdict": "restrict"})

    assert cast.member.post(address, {"keep": True})["status"] == "restricted"
    assert cast.outsider.post(address)["status"] == "candidate"


@pytest.mark.parametrize("route", ["remember", "notebook"])
def test_agents_and_readers_cannot_keep_an_entry(cast, session, route):
    for api in (cast.member.agent, cast.reader):
        api.post(f"{session}/entries/1/{route}", expect=403)


def test_remember_obeys_its_switch(cast, session):
    cast.acme.captures_off = ["entry"]
    cast.acme.save(update_fields=["captures_off"])

    assert "does not capture" in cast.member.read(f"{session}/remember/?seq=1")
    cast.member.post(f"{session}/entries/1/remember", expect=409)
