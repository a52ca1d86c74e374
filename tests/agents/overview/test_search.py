import html
import re
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from agents.overview import finders
from billing.actions.plans import set_plan
from sessions.models import Session
from sessions.reading import entry_link
from tests.cast import API, DOCS, WEB
from tests.memory.notes.steps import write
from workspaces.actor import SYSTEM

PAGE = "/w/acme/search/all/"


def found(person, q, **more):
    """Each section's links, as text."""
    page = person.read(f"{PAGE}?{urlencode({'q': q, **more})}")
    lists = re.findall(r'<section [^>]*id="(\w+)">.*?<ol(.*?)</ol>', page, re.S)
    return {
        name: [html.unescape(re.sub("</?mark>", "", a)) for a in re.findall('">(.*?)</a>', rows)]
        for name, rows in ((name, re.sub(r'<p class="\w+">', "", rows)) for name, rows in lists)
    }


def session(person, key, *texts, project=WEB, **fields):
    entries = [{"kind": "prompt", "text": text} for text in texts]
    return person.record(project, key=key, entries=entries, **{"private": False} | fields)


def task(person, title, project=WEB, **fields):
    return person.post(f"{project}/tasks", {"title": title, **fields})


@pytest.fixture
def coupons(cast):
    for project, name in ((WEB, "web"), (API, "api"), (DOCS, "docs")):
        task(cast.member, f"Coupon in {name}", project)
        cast.member.remember(f"A coupon expires in {name}", project)
        session(cast.member, name, "Why does the coupon fail?", project=project, title=name)
    write(cast.member, "Pricing", "One coupon for each order")
    cast.member.agent.remember("A coupon may stack")
    session(cast.admin, "own", "A coupon for my boss", title="private", private=True)
    return cast


def test_one_query_finds_tasks_memory_notes_and_sessions(coupons):
    hits = found(coupons.member, "coupon")

    assert {name: len(rows) for name, rows in hits.items()} == {
        "tasks": 3,
        "memory": 4,
        "notes": 1,
        "sessions": 3,
    }
    assert '<span class="tag">Candidate</span>' in coupons.member.read(f"{PAGE}?q=stack")


def test_nobody_finds_what_they_cannot_read(coupons):
    def as_sets(person, **more):
        return {name: set(rows) for name, rows in found(person, "coupon", **more).items()}

    assert as_sets(coupons.anonymous) == {
        "tasks": {"DOCS-1 Coupon in docs"},
        "memory": {"A coupon expires in docs"},
        "sessions": {"docs"},
    }
    assert as_sets(coupons.outsider) == {
        "tasks": {"DOCS-1 Coupon in docs", "WEB-1 Coupon in web"},
        "memory": {"A coupon expires in docs", "A coupon expires in web"},
        "sessions": {"docs", "web"},
    }
    assert as_sets(coupons.outsider, only="notes") == {}
    assert found(coupons.member, "private") == {}
    assert found(coupons.admin, "private") == {"sessions": ["private"]}


def test_only_members_find_a_restricted_memory(cast):
    memory = cast.member.agent.remember("The coupon table is frozen", DOCS)
    cast.member.post(f"/memories/{memory['id']}/review", {"verdict": "restrict"})

    assert found(cast.reader, "coupon") == {"memory": ["The coupon table is frozen"]}
    assert found(cast.outsider, "coupon") == found(cast.anonymous, "coupon") == {}


def test_an_archive_that_the_plan_hides_is_found_by_neither_title_nor_entry(cast):
    old = session(cast.member, "old", "A coupon fails", title="Ledger")
    Session.objects.filter(pk=old["id"]).update(archived_at=timezone.now() - timedelta(days=15))
    assert found(cast.admin, "ledger") == found(cast.admin, "coupon") == {"sessions": ["Ledger"]}

    set_plan(actor=SYSTEM, workspace=cast.acme, slug="free")

    assert found(cast.admin, "ledger") == found(cast.admin, "coupon") == {}


def test_a_session_is_listed_once_and_its_title_counts_first(cast):
    talk = session(cast.member, "a", "Hello", "The ledger drifts", "Ledger again", title="Talk")
    session(cast.member, "b", "Hello", title="Mend the ledger")

    assert found(cast.member, "ledger") == {"sessions": ["Mend the ledger", "Talk"]}
    assert entry_link(talk["id"], 2) in cast.member.read(f"{PAGE}?q=drifts")


def test_a_task_is_found_by_its_key_or_by_all_the_words(cast):
    task(cast.member, "Round totals")
    task(cast.member, "Follow up", description="As in WEB-1, the totals must round")
    task(cast.member, "Ändere die Größe (100%)")

    def tasks(q):
        return [title.split()[0] for title in found(cast.member, q).get("tasks", [])]

    assert tasks("web-1") == tasks("totals round") == ["WEB-1", "WEB-2"]
    assert tasks('"round totals"') == ["WEB-1"]
    assert tasks("ändere") == tasks("%") == ["WEB-3"]
    assert tasks("ä.*") == tasks('""') == []


def test_a_section_shows_its_best_and_pages_through_the_rest(cast):
    for number in range(22):
        task(cast.member, f"Chore {number}")

    assert len(found(cast.member, "chore")["tasks"]) == 5
    assert 'only=tasks">More<' in cast.member.read(f"{PAGE}?q=chore")
    assert [len(found(cast.member, "chore", only="tasks", page=n)["tasks"]) for n in (1, 2)] == [
        20,
        2,
    ]


def test_a_large_workspace_ranks_only_the_memories_that_hold_a_word(cast, monkeypatch):
    monkeypatch.setattr(finders, "MOST_RANKED", 2)
    for text in ("Deploy on Fridays", "Tabs", "Spaces", "Logs are JSON"):
        cast.member.remember(text)

    assert found(cast.member, "fridays or mondays") == {"memory": ["Deploy on Fridays"]}


def test_what_was_typed_stays_text_and_a_bad_query_is_kept(cast):
    task(cast.member, "<b>bold</b>", description="<i>bold</i>")
    page = cast.member.read(f"{PAGE}?q=<b>bold")
    assert "&lt;i&gt;<mark>bold</mark>&lt;/i&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page

    refused = cast.member.pages.get(PAGE, {"q": "x" * 1001})
    assert refused.status_code == 400
    assert "at most 1000 characters" in refused.text
    assert "x" * 1001 in refused.text


def test_every_page_of_a_workspace_has_the_box(cast):
    for person, url in ((cast.member, "/w/acme/usage/"), (cast.anonymous, "/p/acme/docs/")):
        assert f'action="{PAGE}"' in person.read(url)
