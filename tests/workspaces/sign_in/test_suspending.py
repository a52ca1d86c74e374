"""Nothing that a suspended person had under way lets them in, then or later."""

from tests.workspaces.sign_in.browser import PASSWORD, SET_UP_FIRST, link_for, path_of
from workspaces.actions.invitations import accept_invitation, find_invitation
from workspaces.actions.users import update_user
from workspaces.actor import SYSTEM


def let_in(person, *, is_active):
    update_user(actor=SYSTEM, user=person.user, is_active=is_active, is_superuser=False)


def test_a_sign_in_does_not_come_back_with_its_person(cast, admin):
    let_in(cast.admin, is_active=False)
    let_in(cast.admin, is_active=True)

    assert admin.username == ""
    assert path_of(admin.sign_in("admin")) == "/w/acme/fleet/"


def test_a_sign_in_that_was_halfway_ends(cast, admin, visitor, rules):
    rules(requires_two_factor=True)
    (browser := visitor()).sign_in("admin")
    let_in(cast.admin, is_active=False)

    assert path_of(browser.open(SET_UP_FIRST)) == "/accounts/login/"


def test_a_password_link_changes_nothing(cast, visitor):
    link = link_for(cast.member)
    let_in(cast.member, is_active=False)

    for way in ({"provider": "oidc"}, {"new_password1": PASSWORD, "new_password2": PASSWORD}):
        assert visitor().submit(link, **way).status_code == 404
    assert cast.member.user.password_links.exists()


def test_a_link_that_is_being_spent_does_not_undo_it(cast):
    invitation = find_invitation(link_for(cast.member).split("/")[2])
    as_it_was = invitation.sets_password_of
    let_in(cast.member, is_active=False)

    accept_invitation(invitation=invitation, user=as_it_was)

    cast.member.user.refresh_from_db()
    assert (cast.member.user.is_active, cast.member.user.sign_in_round) == (False, 1)
