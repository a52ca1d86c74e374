"""A server with two threads, which a held lock keeps busy for as long as a test wants."""

import json
import socket
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from websockets import InvalidStatus

from agents.connector.client import Client
from config.overload import MOST_WAITING, RETRY_SECONDS
from tests.calls import WEB
from tests.operations.watchers import SIGN_IN, Watcher, open_socket
from tests.server import TEAM, eventually, installation

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
THREADS, SOCKETS, OPEN_FILES = 2, 3, 600
MB = 2**20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with installation(tmp_path_factory.mktemp("server")) as server:
        server.dev = server.provision(TEAM)[0]["dev"]
        server.cookie = server.shell(SIGN_IN)
        server.environment |= {"WATCHKEEP_THREADS": f"{THREADS}", "WATCHKEEP_SOCKETS": f"{SOCKETS}"}
        server.environment["WATCHKEEP_METRICS_TOKEN"] = "a made-up token for the metrics"
        limited = server.folder / "limited"
        limited.write_text(f'#!/bin/sh\nulimit -n {OPEN_FILES}\nexec "{server.program}" "$@"\n')
        limited.chmod(0o700)
        server.program = limited
        server.serve("--no-worker")
        server.address = (urlsplit(server.url).hostname, urlsplit(server.url).port)
        yield server


def figure(server, name):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split(f"{name}:")[1].split()[0])


@contextmanager
def writers_held(server):
    with server.connect() as database:
        database.execute("BEGIN")
        database.execute("UPDATE workspaces_project SET name = name")
        yield
        database.execute("ROLLBACK")


def begin_report(server, run, step):
    connection = HTTPConnection(*server.address, timeout=60)
    headers = {"Authorization": f"Bearer {run['token']}", "Content-Type": "application/json"}
    connection.request("POST", f"/api/v1{run.path}/report", json.dumps({"steps": [step]}), headers)
    return connection


def test_a_flood_is_refused_before_anything_is_done_and_the_connector_comes_back(server):
    run = server.api(server.dev).start()
    threads, waits = figure(server, "Threads"), []
    with ExitStack() as held:
        held.enter_context(writers_held(server))
        flood = [begin_report(server, run, "Flood") for _ in range(THREADS + MOST_WAITING + 20)]
        last = flood.pop().getresponse()
        assert (last.status, last.headers["Retry-After"]) == (503, f"{RETRY_SECONDS}")
        assert json.load(last)["error"]["code"] == "overloaded"

        assert urlopen(f"{server.url}/healthz").status == 200
        assert 0 < server.metric("requests_waiting") <= MOST_WAITING
        assert figure(server, "Threads") <= threads + THREADS + 2
        if "DATABASE_URL" in server.environment:
            others = "pg_stat_activity WHERE datname = current_database()"
            assert server.sql(f"SELECT count(*) - 2 FROM {others}")[0][0] <= THREADS + 4

        statuses = []

        def sleep(seconds):
            waits.append(seconds)
            held.close()
            statuses.extend(connection.getresponse().status for connection in flood)

        with Client(url=server.url, token=run["token"], sleep=sleep) as connector:
            connector.post(f"{run.path}/report", {"steps": ["Patient"]})

    assert waits == [RETRY_SECONDS]
    assert set(statuses) == {200, 503}
    assert server.metric("requests_refused_total") == statuses.count(503) + 2
    assert server.api(server.dev).get(run.path)["step_count"] == statuses.count(200) + 1


def test_connections_past_what_the_system_allows_are_refused_and_the_rest_served(server):
    with ExitStack() as idle:
        first = HTTPConnection(*server.address)
        first.connect()
        for _ in range(OPEN_FILES - 150):
            idle.enter_context(socket.create_connection(server.address))
        refused = server.api(server.dev).send("GET", f"{WEB}/runs")
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "overloaded")
        first.request("GET", "/accounts/login/")
        assert first.getresponse().status == 200
    eventually(lambda: server.api(server.dev).send("GET", f"{WEB}/runs").status_code == 200)


def test_sockets_past_the_limit_are_refused_until_one_leaves(server):
    watchers = [Watcher(server, server.cookie) for _ in range(SOCKETS)]
    with pytest.raises(InvalidStatus):
        open_socket(server, server.cookie)
    assert server.metric("sockets_open") == SOCKETS
    watchers[0].socket.close()
    latest = Watcher(server, server.cookie)
    latest.hear_change(server.api(server.dev).start())


def upload(server, *, megabytes, chunked):
    size = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {megabytes * MB}"
    piece = b"100000\r\n" + bytes(MB) + b"\r\n" if chunked else bytes(MB)
    with socket.create_connection(server.address, timeout=60) as connection:
        head = f"POST /api/v1{WEB}/sessions HTTP/1.1\r\nHost: localhost\r\n{size}\r\n\r\n"
        connection.sendall(head.encode())
        for _ in range(megabytes):
            connection.sendall(piece)
        connection.sendall(b"0\r\n\r\n" if chunked else b"")
        answer = HTTPResponse(connection)
        answer.begin()
        return answer.status, json.load(answer)["error"]["message"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_huge_body_is_refused_without_being_held(server, chunked):
    before = figure(server, "VmHWM")
    assert upload(server, megabytes=90, chunked=chunked) == (
        413,
        "The request body is too large. The limit is 10 MB.",
    )
    assert figure(server, "VmHWM") - before < 45 * 1024
    with pytest.raises(ConnectionError):
        upload(server, megabytes=1_000, chunked=chunked)
