"""Behind a proxy that ends HTTPS."""

import runpy

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.test import Client

from config.settings import security

HOST = "watchkeep.example.com"
PROXIED = {"Host": HOST, "X-Forwarded-For": "192.0.2.7"}
LOGIN = "/accounts/login/"


@pytest.fixture
def deploy(settings, monkeypatch, db):
    """Call it to have the security settings that an environment gives."""

    def load(url=f"https://{HOST}", **variables):
        settings.PUBLIC_URL = url
        monkeypatch.setattr("config.settings.core.PUBLIC_URL", url)
        monkeypatch.setattr("config.settings.core.INTERNAL_URL", "http://server:8000")
        for name, value in ({"PROXIES": "1"} | variables).items():
            monkeypatch.setenv(f"WATCHKEEP_{name}", value)
        for name, value in runpy.run_path(security.__file__).items():
            if name.isupper():
                setattr(settings, name, value)

    return load


def check():
    call_command("check", deploy=True, fail_level="WARNING", tags=["security"])


def test_the_deployment_check_is_clean(deploy, capsys):
    deploy()
    check()

    assert "no issues (0 silenced)" in capsys.readouterr().out


@pytest.mark.parametrize("lack", [{"PROXIES": "0"}, {"url": f"http://{HOST}"}])
def test_without_https_or_a_proxy_the_header_is_not_believed_and_the_check_says_so(deploy, lack):
    deploy(**lack)

    for scheme in ("http", "https"):
        response = Client().get(LOGIN, headers=PROXIED | {"X-Forwarded-Proto": scheme})
        assert (response.status_code, response.wsgi_request.is_secure()) == (200, False)
    with pytest.raises(SystemCheckError, match="W008"):
        check()


def test_what_reached_the_proxy_by_http_is_sent_to_the_public_address(deploy):
    deploy()
    headers = PROXIED | {"X-Forwarded-Proto": "http", "Host": "127.0.0.1:8000"}

    assert Client().get("/w/a/?b=c", headers=headers).url == f"https://{HOST}/w/a/?b=c"
    assert Client().get("/healthz", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [PROXIED | {"X-Forwarded-Proto": "https"}, PROXIED, PROXIED | {"Host": "localhost"}],
    ids=["tells the scheme", "does not", "nor the host"],
)
def test_what_came_through_the_proxy_is_secure(deploy, headers):
    deploy()
    response = Client().get(LOGIN, headers=headers)

    assert response.status_code == 200
    assert response["Strict-Transport-Security"].startswith(f"max-age={180 * 86_400};")
    assert response.cookies["csrftoken"]["secure"]


def test_a_worker_and_a_browser_that_come_directly_stay_on_http(deploy, cast):
    deploy()
    token = {"Authorization": f"Bearer {cast.member.token}"}
    response = Client().get("/api/v1/repos/acme/web/runs", headers=token | {"Host": "server:8000"})
    assert (response.status_code, "Strict-Transport-Security" in response) == (200, False)

    origin = {"Host": "localhost:8000", "Origin": "http://localhost:8000"}
    browser = Client(enforce_csrf_checks=True, headers=origin)
    form = {"csrfmiddlewaretoken": browser.get(LOGIN).cookies["csrftoken"].value}
    assert browser.post(LOGIN, form).status_code == 200


def test_a_probe_may_name_any_host_and_nothing_else_may(deploy):
    deploy()
    probe = Client(headers={"Host": "10.0.0.7:8000"})

    assert (probe.get("/healthz").status_code, probe.get(LOGIN).status_code) == (200, 400)


def test_the_redirect_and_hsts_can_be_turned_off(deploy):
    deploy(HTTPS_REDIRECT="0", HSTS_DAYS="0")

    for scheme in ("http", "https"):
        response = Client().get(LOGIN, headers=PROXIED | {"X-Forwarded-Proto": scheme})
        assert (response.status_code, "Strict-Transport-Security" in response) == (200, False)
