from datetime import timedelta

import time_machine
from django.core.management import call_command
from django.utils import timezone

from sessions.models import RetentionPolicy
from tests.calls import API
from tests.console.steps import POLICIES, join_rival, send, session, titles, url
from tests.database import tables_holding
from tests.everywhere.database import nothing_stored
from workspaces.models import JournalEntry
from workspaces.roles import WorkspaceRole


def add_policy(cast, **fields):
    return send(cast.admin, f"{POLICIES}add/", **{"workspace": cast.acme.pk} | fields)


def preview(cast):
    return cast.admin.pages.post(url("preview-cleanup", "acme"))["Location"]


def test_a_policy_is_set_changed_and_removed_in_the_admins_name(cast):
    assert "30 days" in add_policy(cast, archive_after_days=30)
    policy = RetentionPolicy.objects.get()
    assert "7 days" in send(cast.admin, f"{POLICIES}{policy.pk}/change/", purge_after_days=7)
    assert "Sessions are kept from now on" in cast.admin.read(f"{POLICIES}{policy.pk}/delete/")
    assert "None yet" in send(cast.admin, f"{POLICIES}{policy.pk}/delete/")

    written = JournalEntry.objects.filter(action__startswith="retention.")
    assert [entry.user for entry in written] == [cast.admin.user] * 3


def test_a_second_policy_for_a_scope_does_not_replace_the_first(cast):
    add_policy(cast, purge_after_days=365)

    assert "There is a policy for that already." in add_policy(cast, purge_after_days=1)
    assert RetentionPolicy.objects.get().purge_after_days == 365


def test_an_actions_refusal_is_shown_beside_what_was_typed(cast):
    elsewhere = join_rival(cast.admin, WorkspaceRole.ADMIN).projects.get()
    cast.admin.read("/admin/")

    with nothing_stored():
        page = add_policy(cast, project=elsewhere.pk, purge_after_days=77)

    assert "That project belongs to another workspace." in page
    assert 'value="77"' in page


def test_confirming_takes_just_what_was_previewed(cast):
    session(cast.member, "expired-marker", archived=40)
    session(cast.member, "private-marker", archived=40, private=True)
    session(cast.member, "recent", archived=2)
    idle = session(cast.member, "idle", idle=100)
    session(cast.member, "overridden", API, archived=40)
    session(cast.rival, "of the rival", "/repos/rival/web", archived=40)
    add_policy(cast, archive_after_days=90, purge_after_days=30)
    add_policy(cast, project=cast.api.pk)

    address = preview(cast)
    page = cast.admin.read(address)
    session(cast.member, "due since", archived=40)

    assert "Delete forever: 2 sessions, with 4 entries" in page
    assert "Archive: 1 session" in page
    assert "expired-marker" in page
    assert "private-marker" not in page
    assert "Deleted 2 sessions forever. Archived 1 session." in send(cast.admin, address)
    assert titles() == {"recent", "idle", "overridden", "of the rival", "due since"}
    assert cast.admin.get(f"/sessions/{idle.pk}")["archived_at"]
    assert tables_holding("-marker") == []
    assert "Nothing is due" in cast.admin.read(address)


def test_an_old_preview_deletes_nothing(cast):
    session(cast.member, "expired", archived=40)
    add_policy(cast, purge_after_days=30)
    address = preview(cast)

    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert "Preview the cleanup again." in send(cast.admin, address)
    assert titles() == {"expired"}


def test_the_page_warns_while_cron_does_not_apply_the_policy(cast):
    assert "Not scheduled" in add_policy(cast, purge_after_days=30)
    call_command("purge_archives")
    assert "Not scheduled" not in cast.admin.read(POLICIES)
