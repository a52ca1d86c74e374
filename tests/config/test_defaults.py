"""Secure without any setting."""

import pytest
from django.db import OperationalError, connection
from django.test import Client

from tests.cast import WEB
from workspaces.models import User


def test_pages_forbid_inline_and_foreign_scripts(cast):
    response = cast.member.pages.get("/w/acme/fleet/")

    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["X-Frame-Options"] == "DENY"


def test_there_is_no_open_sign_up(db):
    body = {"username": "stranger", "password1": "a long enough phrase"}

    assert "no open sign-up" in Client().post("/accounts/signup/", body).text
    assert not User.objects.exists()


def test_sign_in_is_throttled_even_for_the_right_password(cast):
    def sign_in(password):
        return Client().post("/accounts/login/", {"login": "member", "password": password})

    cast.member.user.set_password("right")
    cast.member.user.save()
    assert sign_in("right").status_code == 302
    for _ in range(5):
        sign_in("wrong")

    assert "Too many failed" in sign_in("right").text


def test_a_form_from_elsewhere_is_refused(cast):
    run, browser = cast.member.start(), Client(enforce_csrf_checks=True)
    browser.force_login(cast.member.user)

    assert browser.post(f"{run.path}/stop/").status_code == 403
    assert not run.report()["stop"]


@pytest.mark.parametrize(
    "target", ["https://example.com/", "//example.com", "/\\example.com", "/\n"]
)
def test_a_form_leads_back_to_this_site_only(cast, target):
    run = cast.member.start()

    assert cast.member.pages.post(f"{run.path}/stop/", {"next": target}).url == f"{run.path}/"


def test_an_unknown_host_is_told_which_setting_to_change(db, caplog):
    response = Client().get("/accounts/login/", headers={"Host": "watchkeep.example.com"})

    assert (response.status_code, "WATCHKEEP_URL" in response.text) == (400, True)
    assert caplog.messages == [
        "Refused a request for 'watchkeep.example.com', which is not the host of WATCHKEEP_URL."
    ]


def test_a_database_that_fails_while_the_sign_in_is_read_is_no_fault_of_the_server(cast):
    def away(*_):
        raise OperationalError("It is away.")

    browser = cast.member.pages
    browser.raise_request_exception = False
    with connection.execute_wrapper(away):
        page = browser.get("/w/acme/fleet/")
    assert (page.status_code, page["Retry-After"]) == (503, "5")


def test_an_unwritable_database_acknowledges_nothing(committed_cast):
    run = committed_cast.member.start()
    switch = {
        "sqlite": "PRAGMA query_only = {}",
        "postgresql": "SET default_transaction_read_only = {}",
    }
    connection.cursor().execute(switch[connection.vendor].format("on"))
    try:
        refusal = run.report(steps=["Working"], expect=503)
        runs = committed_cast.admin.list(f"{WEB}/runs", "step_count")
    finally:
        connection.cursor().execute(switch[connection.vendor].format("off"))

    assert "not stored" in refusal["error"]["message"]
    assert runs == [0]
