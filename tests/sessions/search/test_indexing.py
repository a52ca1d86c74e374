import pytest
from django.db import connection
from huey.contrib.djhuey import HUEY

from agents.retention.erasing import erase_text
from sessions import jobs
from sessions.models import Entry, IndexedEntry, WaitingEntry
from sessions.search import index, searching
from sessions.search.tokens import token
from tests.calls import WEB
from tests.database import tables_holding
from tests.sessions.search.calls import found, said, search

MARKER = "quokkazebra"
LONG = "filler " * 4_000


@pytest.fixture(params=["", LONG], ids=["indexed at once", "left for later"])
def padding(request):
    return request.param


def test_a_reported_entry_is_found_at_once(cast, padding):
    cast.member.start().report(entries=[{"kind": "message", "key": "a", "text": f"{padding}cart"}])

    assert WaitingEntry.objects.exists() == bool(padding)
    assert found(cast.member, "cart", field="key") == ["a"]


def test_a_replaced_entry_is_found_by_its_new_words_only(cast, padding):
    cast.member.record(entries=said("cart", key="a"))
    cast.member.record(entries=said(f"{padding}basket", key="a"))

    assert found(cast.member, "cart") == []
    assert found(cast.member, "basket", field="seq") == [1]


def test_a_purge_leaves_the_word_in_no_table(cast, padding):
    session = cast.member.record(entries=said(f"{MARKER} {padding}"))
    cast.member.post(f"/sessions/{session['id']}/archive")

    cast.admin.delete(f"/sessions/{session['id']}")

    assert tables_holding(MARKER) == []
    assert not IndexedEntry.objects.exists()
    assert not WaitingEntry.objects.exists()


def test_an_erased_word_is_in_no_table_and_the_rest_is_still_found(cast, padding):
    cast.member.record(entries=said(f"cart {MARKER} {padding}", key="a"))

    erase_text(actor=cast.admin.actor, workspace=cast.acme, text=MARKER)

    assert tables_holding(MARKER) == []
    assert token(MARKER, cast.web.pk) not in IndexedEntry.objects.get().tokens
    assert found(cast.member, MARKER) == []
    assert found(cast.member, "cart", field="key") == ["a"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="GIN needs no trigger")
def test_fts5_follows_any_deletion_of_entries(cast):
    cast.member.record(entries=said("cart", "blue cart"))

    Entry.objects.filter(seq=1).delete()

    with connection.cursor() as cursor:
        cursor.execute("SELECT rowid FROM agent_sessions_fts(%s)", [token("cart", cast.web.pk)])
        assert cursor.fetchall() == [(Entry.objects.get().pk,)]


def test_a_search_says_that_it_is_behind_to_those_who_could_miss_something(cast, monkeypatch):
    monkeypatch.setattr(searching, "CATCH_UP_SECONDS", 0)
    cast.member.record(entries=said(f"cart {LONG}", key="a"), private=True)

    assert search(cast.member, "cart") == {"results": [], "next": None, "still_indexing": True}
    assert "still being indexed" in cast.member.read("/w/acme/search/?q=cart")
    assert not search(cast.reader, "cart")["still_indexing"]

    jobs.index_waiting.func.__wrapped__()  # without closing the test's connection

    assert found(cast.member, "cart", field="key") == ["a"]
    assert not search(cast.member, "cart")["still_indexing"]


@pytest.mark.parametrize(("sessions", "put_off"), [(1, [False, False]), (2, [True])])
def test_the_worker_indexes_at_once_but_waits_for_an_import(
    cast, django_capture_on_commit_callbacks, sessions, put_off
):
    batch = [{"key": str(number), "entries": said(LONG)} for number in range(sessions)]
    HUEY.flush()

    with django_capture_on_commit_callbacks(execute=True):
        cast.member.post(f"{WEB}/sessions/batch", {"sessions": batch})
        cast.member.record(entries=said(LONG))

    assert [bool(job.eta) for job in HUEY.pending() if job.name == "index_waiting"] == put_off


def test_text_that_changes_while_it_is_being_indexed_is_not_indexed_as_it_was(cast, monkeypatch):
    cast.member.record(entries=said(f"cart {LONG}", key="a"))

    def replace_first(project):
        monkeypatch.undo()
        cast.member.record(entries=said(f"basket {LONG}", key="a"))

    monkeypatch.setattr(index, "lock", replace_first)

    assert found(cast.member, "cart") == []
    assert found(cast.member, "basket", field="key") == ["a"]


def test_the_largest_entry_is_indexed_to_its_end(cast):
    chinese = "".join(chr(0x4E00 + number * number % 20_011) for number in range(63_000))
    cast.member.record(entries=said(f"{chinese} cart", key="a"))

    assert found(cast.member, "cart", field="key") == ["a"]


def test_a_search_and_the_worker_index_a_backlog_from_opposite_ends(cast, monkeypatch):
    cast.member.record(entries=said(*(f"cart {number} {LONG}" for number in range(5))))
    monkeypatch.setattr(index, "ENTRIES_AT_ONCE", 2)
    waiting = WaitingEntry.objects.order_by("pk").values_list("entry__seq", flat=True)

    index._index_some(cast.web.pk, order="-pk")
    assert list(waiting.all()) == [1, 2, 3]
    index._index_some(cast.web.pk, order="pk")
    assert list(waiting.all()) == [3]

    assert sorted(found(cast.member, "cart", field="seq")) == [1, 2, 3, 4, 5]
