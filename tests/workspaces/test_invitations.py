import re
from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.cast import API, WEB
from tests.database import tables_holding
from workspaces.actions.invitations import invite_first_admin, invite_member
from workspaces.actions.members import set_member
from workspaces.actor import SYSTEM, Actor
from workspaces.models import Invitation, User
from workspaces.roles import ProjectRole, WorkspaceRole

PASSWORD = "a long enough phrase"


def link_in(text):
    return re.search(r"/join/\w+/", text)[0]


def sign_up(link, username="newcomer", password=PASSWORD):
    body = {"username": username, "password1": password, "password2": password}
    return Client().post(link_in(link), body, follow=True)


@pytest.fixture
def link(cast):
    return invite_member(actor=cast.admin.actor, workspace=cast.acme, role=WorkspaceRole.MANAGER)


def test_the_first_admin_comes_from_a_link_that_is_offered_only_until_then(db):
    replaced, link = invite_first_admin(), invite_first_admin()

    assert sign_up(replaced).status_code == 404
    assert "New workspace" in sign_up(link).text
    assert User.objects.get().is_superuser
    assert invite_first_admin() is None


def test_a_link_from_the_page_uses_the_public_address_and_works_once(cast, settings):
    settings.PUBLIC_URL = "https://watchkeep.example.com"
    page = cast.admin.pages.post("/w/acme/people/", {"role": WorkspaceRole.MANAGER}).text
    assert f"https://watchkeep.example.com{link_in(page)}" in page
    assert tables_holding(link_in(page).split("/")[2]) == []

    assert "Agent fleet" in sign_up(page).text
    assert cast.acme.memberships.get(user__username="newcomer").role == WorkspaceRole.MANAGER
    assert "was used" in sign_up(page, "second").text


def test_an_outside_collaborator_gets_one_project_and_no_membership(cast):
    sign_up(cast.admin.pages.post("/p/acme/web/access/", {"role": ProjectRole.READ}).text)

    newcomer = User.objects.get(username="newcomer")
    assert newcomer.has_perm("workspaces.read_project", cast.web)
    assert (Actor(newcomer).project_role(cast.api), newcomer.memberships.count()) == (
        ProjectRole.NONE,
        0,
    )


def test_looking_at_a_link_or_a_refused_form_does_not_spend_it(link):
    assert "manager role" in Client().get(link_in(link)).text
    assert "taken" in sign_up(link, "ADMIN").text
    assert "too common" in sign_up(link, password="password").text
    assert Invitation.objects.exists()


def test_someone_signed_in_joins_with_their_account_and_is_never_lowered(cast, link):
    cast.rival.pages.post(link_in(link))
    cast.rival.get("/workspaces/acme/runs", expect=200)

    cast.admin.pages.post(
        link_in(
            invite_member(actor=cast.admin.actor, workspace=cast.acme, role=WorkspaceRole.MEMBER)
        )
    )
    assert cast.admin.actor.has_workspace_role(cast.acme.pk, WorkspaceRole.ADMIN)


def test_a_link_expires(link):
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert sign_up(link).status_code == 404


def test_a_link_can_be_withdrawn(cast, link):
    cast.admin.pages.post(f"/w/acme/invitations/{Invitation.objects.get().pk}/withdraw/")

    assert sign_up(link).status_code == 404


def test_a_link_ends_with_its_makers_rights(cast, link):
    set_member(actor=SYSTEM, workspace=cast.acme, user=cast.member.user, role=WorkspaceRole.ADMIN)
    set_member(actor=SYSTEM, workspace=cast.acme, user=cast.admin.user, role=WorkspaceRole.MEMBER)

    assert sign_up(link).status_code == 404


def test_a_password_link_replaces_the_password_and_ends_other_sign_ins(cast):
    cast.member.read("/w/acme/fleet/")
    call_command("password_link", "Member", stdout=(output := StringIO()))
    body = {"new_password1": PASSWORD, "new_password2": PASSWORD}

    assert "Agent fleet" in Client().post(link_in(output.getvalue()), body, follow=True).text
    assert cast.member.pages.get("/w/acme/fleet/").url.startswith("/accounts/login/")


def test_removing_a_member_ends_their_grants_and_tokens(cast):
    membership = cast.acme.memberships.get(user=cast.member.user)
    cast.admin.pages.post(f"/w/acme/people/{membership.pk}/remove/")

    cast.member.get(f"{WEB}/runs", expect=401)
    with_a_new_token = cast.member.with_token(cast.member.new_token("personal"))
    for project in (WEB, API):
        with_a_new_token.get(f"{project}/runs", expect=404)


def test_removing_a_collaborators_last_grant_ends_their_tokens_but_not_a_members(cast):
    for person in (cast.outsider, cast.reader):
        grant = cast.web.grants.get(user=person.user)
        cast.admin.pages.post(f"/p/acme/web/access/{grant.pk}/remove/")

    cast.outsider.get(f"{WEB}/runs", expect=401)
    cast.reader.get(f"{WEB}/runs", expect=404)


@pytest.mark.parametrize("change", ["remove", "role"])
def test_a_workspace_keeps_its_last_admin(cast, change):
    membership = cast.acme.memberships.get(user=cast.admin.user)
    response = cast.admin.pages.post(
        f"/w/acme/people/{membership.pk}/{change}/", {"role": WorkspaceRole.MEMBER}
    )

    assert (response.status_code, "only admin" in response.text) == (409, True)
