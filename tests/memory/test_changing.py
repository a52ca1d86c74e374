import pytest

from tests.cast import MADE_UP_KEY, WEB
from tests.database import tables_holding


@pytest.fixture
def path(cast):
    return f"/memories/{cast.member.agent.remember('Use marker-npm')['id']}"


@pytest.mark.parametrize(
    ("verdict", "status", "briefed", "recalled"),
    [
        ("keep", "kept", True, True),
        ("evidence_only", "evidence_only", False, True),
        ("restrict", "restricted", False, False),
        ("stale", "stale", False, False),
        ("dismiss", "dismissed", False, False),
    ],
)
def test_a_verdict_decides_where_a_memory_goes(cast, path, verdict, status, briefed, recalled):
    assert cast.member.post(f"{path}/review", {"verdict": verdict})["status"] == status

    assert ("marker-npm" in cast.member.start()["briefing"]) == briefed
    assert bool(cast.member.agent.list(f"{WEB}/memory?q=npm")) == recalled


def test_a_candidate_can_be_edited_and_kept_in_one_step(cast, path):
    cast.member.pages.post(f"{path}/edit/", {"text": "Use pnpm", "kind": "convention", "keep": ""})

    memory = cast.member.get(path)
    assert (memory["text"], memory["status"], memory["version"]) == ("Use pnpm", "kept", 2)
    assert "marker-npm" in cast.reader.read(f"{path}/")
    assert "marker-npm" not in cast.outsider.read(f"{path}/")


@pytest.mark.parametrize(
    ("text", "code"),
    [(MADE_UP_KEY, "secret"), ("use yarn.", "duplicate"), ("x" * 1_001, "too_long")],
)
def test_a_refused_edit_leaves_the_verdict_undone_too(cast, path, text, code):
    cast.member.remember("Use yarn")

    refused = cast.member.send("POST", f"{path}/review", {"verdict": "keep", "text": text})
    assert refused.json()["error"]["code"] == code
    assert cast.member.get(path)["status"] == "candidate"


def test_only_kept_memory_is_pinned(cast, path):
    cast.member.patch(path, {"pinned": True}, expect=409)
    cast.member.post(f"{path}/review", {"verdict": "keep"})
    assert cast.member.patch(path, {"pinned": True})["pinned"]

    assert not cast.member.post(f"{path}/review", {"verdict": "stale"})["pinned"]


def test_forgetting_removes_the_text_everywhere_and_the_journal_keeps_that_it_happened(cast, path):
    cast.member.post(f"{path}/review", {"verdict": "keep", "text": "Use marker-npm ci"})
    run = cast.member.start()
    run.report(key="k", learned=[{"text": "Use marker-npm ci"}])
    assert tables_holding("marker-npm")

    cast.member.delete(path, expect=204)
    assert tables_holding("marker-npm") == []
    assert "has been forgotten" in cast.member.get(f"{run.path}/briefing")["text"]
    assert cast.acme.journal.first().action == "memory.forgotten"


def test_a_refusal_on_the_page_keeps_what_was_typed(cast):
    text = f"Deploy with {MADE_UP_KEY}"
    html = cast.member.pages.post("/p/acme/web/memory/", {"text": text, "kind": "fact"}).text

    assert f"{text}</textarea>" in html
    assert "say where the secret is kept" in html


def test_a_projects_page_shows_members_the_workspaces_memory_without_buttons(cast):
    own, shared = (
        cast.member.remember("Use pnpm"),
        cast.member.remember("Be kind", scope="workspace"),
    )

    html = cast.member.read("/p/acme/web/memory/")
    assert "Be kind" in html
    assert (f"{own['id']}/edit/" in html, f"{shared['id']}/edit/" in html) == (True, False)
    assert "Be kind" not in cast.outsider.read("/p/acme/web/memory/")


def test_the_workspaces_page_leads_to_the_readable_projects_that_keep_something(cast):
    for project in ("web", "api"):
        cast.member.remember("Use pnpm", f"/repos/acme/{project}")

    page = cast.reader.read("/w/acme/memory/")
    slugs = ("web", "api", "docs")
    assert [slug for slug in slugs if f'href="/p/acme/{slug}/memory/"' in page] == ["web"]


def test_cancel_goes_back_to_where_the_edit_began_if_that_is_our_page(cast):
    page = f"/memories/{cast.member.remember('Use pnpm')['id']}/"
    assert '<a href="/w/acme/memory/">Cancel' in cast.member.read(
        f"{page}edit/?next=/w/acme/memory/"
    )
    assert f'<a href="{page}">Cancel' in cast.member.read(f"{page}edit/?next=javascript:alert(1)")
