"""A real server behind deploy/nginx.conf, with a certificate of its own making."""

import json
import re
import socket
import ssl
import subprocess
from contextlib import contextmanager

import httpx2
import pytest
from websockets.sync.client import connect

from tests import CHECKOUT
from tests.calls import WEB
from tests.installing.forms import submit
from tests.installing.needs import program
from tests.server import PASSWORD, TEAM, RemoteApi, eventually, installation

METRICS_TOKEN = "sixteen-or-more-characters"
CERTIFICATE = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


@contextmanager
def nginx(folder, changes):
    site = (CHECKOUT / "deploy" / "nginx.conf").read_text()
    for old, new in changes.items():
        assert old in site
        site = site.replace(old, str(new))
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {paths}\n{site} }}"
    )
    subprocess.run([program("openssl"), *CERTIFICATE.split()], cwd=folder, check=True)
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: (folder / "nginx.pid").exists() or process.poll())
            assert process.poll() is None
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    own, plain, secure, down = free_ports(4)
    changes = {
        "watchkeep.example.com": "localhost",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        ":8001": f":{own}",
        ":8002": f":{down}",  # the second server is down, which nobody should notice
        "/etc/ssl/watchkeep": folder,
        "/var/log/nginx": folder,
    }
    with nginx(folder, changes) as trust, installation(folder) as made:
        made.url = made.own_url = f"http://127.0.0.1:{own}"
        made.trust, made.plain_url = trust, f"http://localhost:{plain}"
        made.environment |= {
            "WATCHKEEP_URL": f"https://localhost:{secure}",
            "WATCHKEEP_PROXIES": "1",
            "WATCHKEEP_ACCESS_LOG": "1",
            "WATCHKEEP_METRICS_TOKEN": METRICS_TOKEN,
        }
        made.serve("--no-worker")
        made.tokens, made.links = made.provision(TEAM)
        made.direct = RemoteApi(made.own_url, made.tokens["dev"])
        yield made


@pytest.fixture
def browser(server):
    options = {"verify": server.trust, "trust_env": False, "timeout": 60}
    with httpx2.Client(base_url=server.url, **options) as client:
        yield client


@pytest.fixture
def api(server, browser):
    browser.headers["Authorization"] = f"Bearer {server.tokens['dev']}"
    browser.base_url = f"{server.url}/api/v1"
    return browser


def test_the_deployment_check_is_clean(server):
    done = server.command("check", "--deploy", "--fail-level", "WARNING")

    assert done.stdout == "System check identified no issues (0 silenced).\n", done.stderr


def test_someone_signs_in_and_watches_a_run_that_reports_directly(server, browser):
    submit(browser, server.links["dev"], new_password1=PASSWORD, new_password2=PASSWORD)
    browser.cookies.clear()
    submit(browser, "/accounts/login/?next=/w/acme/fleet/", login="dev", password=PASSWORD)
    assert "max-age" in browser.get("/w/acme/fleet/").headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in browser.cookies.jar)

    run = server.direct.start()
    with connect(
        server.url.replace("https", "wss") + "/live/acme",
        ssl=server.trust,
        origin=server.url,
        proxy=None,
        additional_headers={"Cookie": f"sessionid={browser.cookies['sessionid']}"},
    ) as live:
        run.report(steps=["Past the proxy"])
        eventually(lambda: "Past the proxy" in live.recv(timeout=30))

    logs = (server.folder / "watchkeep.log").read_text() + server.log.read_text()
    assert '"/join/" 302' in logs
    assert "127.0.0.1 POST /join/<str:secret>/ 302" in logs
    assert not re.search(rf"{server.links['dev'].split('/')[-2]}|next=", logs)


def test_the_largest_body_goes_in_and_streams_out(api):
    entries = [{"kind": "tool_result", "text": f"{n} " + "word " * 12_000} for n in range(166)]
    session = api.post(f"{WEB}/sessions", json={"key": "large", "entries": entries})
    assert (len(session.request.content) // 100_000, session.status_code) == (99, 201)

    export = api.get(f"/sessions/{session.json()['id']}/export.json")
    assert export.headers["Transfer-Encoding"] == "chunked"
    assert [each["text"] for each in export.json()["entries"]] == [each["text"] for each in entries]


def test_a_larger_one_is_refused_by_watchkeep_itself(api):
    refusal = api.post(f"{WEB}/sessions", content=json.dumps({"key": "x" * 10_600_000}))

    assert (refusal.status_code, "10 MB" in refusal.json()["error"]["message"]) == (413, True)


def test_plain_http_is_for_probes_only(server, browser):
    token = {"Authorization": f"Bearer {METRICS_TOKEN}"}

    assert browser.get(f"{server.plain_url}/w/").headers["Location"] == "https://localhost/w/"
    assert browser.get(f"{server.own_url}/healthz").status_code == 200
    assert "watchkeep_database_up 1" in browser.get(f"{server.own_url}/metrics", headers=token).text
    assert browser.get("/metrics", headers=token).status_code == 404
