"""These lists read only as far as a page needs, and must still lose no row."""

import re
from datetime import timedelta

from django.utils import timezone

from sessions.models import Session
from tests.console.steps import SESSIONS, url
from workspaces.models import JournalEntry


def test_pages_of_several_projects_sessions_have_each_once_in_order(cast):
    days_ago = [timezone.now() - timedelta(days=number) for number in range(130)]
    Session.objects.bulk_create(
        Session(
            project=cast.web if number % 9 else cast.docs,
            owner=cast.member.user,
            title=f"Fix {number}!",
            last_activity_at=moment,
            archived_at=moment,
        )
        for number, moment in enumerate(days_ago)
    )

    for address in (f"{SESSIONS}?p=", "/w/acme/history/?page="):
        pages = "".join(cast.admin.read(f"{address}{number}") for number in (1, 2, 3))
        assert re.findall(r">Fix (\d+)!", pages) == [str(number) for number in range(130)]


def test_the_journal_leads_on_to_its_last_page_and_offers_its_oldest_action(cast):
    JournalEntry.objects.all().delete()
    JournalEntry.objects.create(action="rival.only")
    JournalEntry.objects.bulk_create(
        JournalEntry(workspace=cast.acme, action="run.ended" if n else "run.oldest", target_id=n)
        for n in range(101)
    )
    journal = url("workspaces_journalentry_changelist")

    pages = [cast.admin.read(f"{journal}?p={number}") for number in (1, 2, 3)]

    assert [">Next<" in page for page in pages] == [True, True, False]
    assert re.findall(r'<code title="(\d+)"', "".join(pages)) == [*map(str, range(100, -1, -1))]
    assert re.findall(r'<option value="(\w+\.\w+)"', pages[0]) == ["run.ended", "run.oldest"]
