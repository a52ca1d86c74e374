import re
from urllib.parse import urlsplit

from django.contrib import auth
from django.contrib.sessions.models import Session
from django.test import Client

from tests.authenticator_app import code_of
from tests.everywhere.database import all_rows
from workspaces.actions.invitations import invite_member, password_link
from workspaces.actor import SYSTEM
from workspaces.models import JournalEntry
from workspaces.roles import WorkspaceRole

PASSWORD = "a long enough phrase"
SECURITY, CONFIRM, SET_UP = "/accounts/security/", "/accounts/confirm/", "/accounts/two-factor/"
ENTER_CODE, SET_UP_FIRST = "/accounts/login/code/", "/accounts/login/two-factor/"


class Browser(Client):
    """Follows redirects, and the way to the provider and back."""

    def __init__(self, provider):
        super().__init__()
        self.provider = provider

    @property
    def username(self):
        return auth.get_user(self).get_username()

    def open(self, address):
        return self.get(address, follow=True)

    def submit(self, address, /, **fields):
        page = self.post(address, fields, follow=True)
        return self.open(self.callback_from(page)) if "Refresh" in page else page

    def callback_from(self, page):
        address = urlsplit(self.provider.authorize(page["Refresh"].removeprefix("0; url=")))
        return f"{address.path}?{address.query}"

    def sign_in(self, username, **fields):
        return self.submit("/accounts/login/", login=username, password=PASSWORD, **fields)

    def sso(self, kind, step="", **fields):
        return self.submit(f"/accounts/sso/{kind}/{step and step + '/'}", **fields)

    def set_up_app(self, address=SET_UP):
        """Return the app's key, and the recovery codes."""
        key = copyable(self.open(address))
        return key, copyable(self.submit(address, code=code_of(key))).split()

    def leave_open(self):
        session = self.session
        session["confirmed_at"] -= 11 * 60
        session.save()


def copyable(page):
    return re.search(r"<pre>(.*?)</pre>", page.text, re.DOTALL)[1]


def path_of(page):
    return page.wsgi_request.path


def invitation(cast):
    link = invite_member(actor=cast.admin.actor, workspace=cast.acme, role=WorkspaceRole.MEMBER)
    return urlsplit(link).path


def link_for(person):
    return urlsplit(password_link(actor=SYSTEM, user=person.user)).path


def journal():
    entries = JournalEntry.objects.filter(action__startswith="user.").order_by("pk")
    return [entry.action.removeprefix("user.") for entry in entries]


def everything_stored():
    """With sessions as the server reads them, since they are only compressed."""
    return f"{all_rows()} {[session.get_decoded() for session in Session.objects.all()]}"
