from importlib import import_module

from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client

FLEET = "/w/acme/fleet/"


def is_signed_in(cookie):
    return Client(HTTP_COOKIE=f"sessionid={cookie}").get(FLEET).status_code == 200


def test_what_the_database_holds_signs_nobody_in(cast):
    cookie = cast.member.pages.cookies["sessionid"].value
    assert is_signed_in(cookie)
    assert {is_signed_in(row.pk) for row in Session.objects.all()} == {False}

    cast.member.pages.post("/accounts/logout/")
    assert not is_signed_in(cookie)


def test_a_sign_in_that_was_stored_under_its_cookie_survives_the_upgrade(cast):
    session = cast.member.pages.session
    stored = session.encode(dict(session))
    Session.objects.all().delete()
    Session.objects.create(
        pk=session.session_key, session_data=stored, expire_date=session.get_expiry_date()
    )

    import_module("workspaces.migrations.0006_hashed_cookies").hash_cookies(apps, None)
    assert is_signed_in(session.session_key)
