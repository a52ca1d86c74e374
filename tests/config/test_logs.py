import logging
import os
import re
import subprocess
import time

import pytest
from django.db import DatabaseError, connection, transaction
from django.test import Client

from config.logs.lines import MOST_CHARS, Formatter
from config.logs.screening import screen
from tests.server import WATCHKEEP
from tests.sessions.transcripts.claude_rows import MADE_UP_KEY

START_OF_A_RECORD = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]{12}Z [A-Z]+ [\w.]+: ")


def logged(message, *arguments, error=None):
    failure = error and (type(error), error, error.__traceback__)
    record = logging.LogRecord("test", logging.ERROR, "", 0, message, arguments, failure)
    return Formatter().format(record)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Internal Server Error: /join/cutShort/", "Internal Server Error: /join/[masked]/"),
        ("GET /connect/BCDF-GHJK/ failed", "GET /connect/[masked]/ failed"),
        ("uri=/callback/?code=abc&state=def proto=1.1", "uri=/callback/?[masked] proto=1.1"),
        ("'/accounts/login/?next=%2Fjoin%2Fabc'", "'/accounts/login/?[masked]'"),
        ("postgres://app:password@db/app is down", "postgres://app:[masked]@db/app is down"),
        ("redis://:a@b@cache:6379/0", "redis://:[masked]@cache:6379/0"),
    ],
)
def test_an_address_loses_its_secret_part(text, left):
    assert screen(text) == screen(left) == left


@pytest.mark.parametrize(
    "text",
    [
        'File "/opt/watchkeep/lib/python3.11/site-packages/agents/connector/cli.py", line 3',
        "Run 6f1c2f0e-8a51-4b0c-9d55-0c6f3f1f7a11 failed. Is http://127.0.0.1:8000/mcp up?",
        'connection to server at "db" failed: password authentication failed for user "app"',
        "POST /join/<str:secret>/ 302",
    ],
)
def test_what_an_operator_needs_is_left(text):
    assert screen(text) == text


def test_a_traceback_is_screened_with_its_causes(settings):
    try:
        raise ExceptionGroup("both", [KeyError(MADE_UP_KEY)]) from OSError(settings.SECRET_KEY)
    except ExceptionGroup as error:
        text = logged("With %s", MADE_UP_KEY, error=error)

    assert MADE_UP_KEY not in text
    assert settings.SECRET_KEY not in text
    assert all(part in text for part in ("KeyError", "OSError", __file__))


@pytest.mark.parametrize("line_break", ["\n", "\r", "\r\n", "\x0b", "\x85", "\u2028", "\x1b[1G"])
def test_no_text_can_forge_a_record(line_break):
    forged = f"x{line_break}2026-01-01T00:00:00.000Z ERROR watchkeep: Forged"

    first, *rest = logged("%s", forged, error=ValueError(forged)).splitlines()

    assert START_OF_A_RECORD.match(first)
    assert all(line.startswith("| ") for line in rest)
    assert "".join([first, *rest]).isprintable()


def test_a_long_text_keeps_both_ends():
    text = logged("start %s end", "word " * 100_000)

    assert len(text) < MOST_CHARS + 100
    assert re.search("start word.*characters cut.*word  end$", text)


@pytest.mark.parametrize("piece", ["/join/", "a?b", "a?", "://a:", " ", "| ", "\n", 'value "'])
def test_screening_takes_linear_time(piece):
    started = time.process_time()
    screen(piece * 50_000)
    screen("DETAIL:  " + piece * 50_000)

    assert time.process_time() - started < 5  # were it quadratic, it would take minutes


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO plans VALUES (%s, NULL)",
        "INSERT INTO plans VALUES (%s, 2)",
        "INSERT INTO plans VALUES ('other', %s)",
        "SELECT missing FROM plans WHERE title = %s",
    ],
)
def test_a_database_error_is_logged_without_the_row(db, statement):
    title = "Buy\nRival Ltd"
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE plans (title text UNIQUE, n int NOT NULL CHECK (n < 9))")
        cursor.execute("INSERT INTO plans VALUES (%s, 1)", [title])
        with pytest.raises(DatabaseError) as raised, transaction.atomic():
            cursor.execute(statement, [title])

    text = logged("The database failed: %s", raised.value, error=raised.value)

    assert not re.search("Buy|Rival", text)
    assert f"django.db.utils.{raised.type.__name__}: {str(raised.value)[:20]}" in text


def test_the_access_log_names_routes_and_never_paths(cast, settings, caplog):
    Client().get("/healthz")
    settings.ACCESS_LOG = True
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": 1}

    Client().get("/api/v1/repos/acme/docs/memory?q=plans", HTTP_X_FORWARDED_FOR="192.0.2.7")
    Client().generic("BREW", "/api/coffee", HTTP_X_FORWARDED_FOR="anything")

    assert [re.sub(r" \d+ms$", "", line) for line in caplog.messages] == [
        "192.0.2.7 GET /api/v1/repos/<str:workspace>/<str:project>/memory 200",
        "- other unmatched 404",
    ]


EVERY_WAY_OUT = """
import logging, os, sys, threading, warnings
from django.conf import settings
from twisted.internet.defer import fail
from twisted.logger import Logger, globalLogBeginner
import config.asgi

def leak(way):
    return f"{way} {settings.SECRET_KEY} horse/battery {os.environ['WATCHKEEP_METRICS_TOKEN']}"
def crash(way):
    raise ValueError(leak(way))

logging.getLogger("huey").info(leak("huey"))
warnings.warn(leak("warning"))
thread = threading.Thread(target=crash, args=["thread"])
thread.start(), thread.join()
type("Doomed", (), {"__del__": lambda self: crash("finalizer")})()
print(leak("stderr"), file=sys.stderr)

globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)  # as daphne does
Logger().info("GET /w/acme/")
warnings.warn(leak("later"))
fail(ValueError(leak("deferred")))
crash("process")
"""


def test_whatever_a_process_writes_is_screened(tmp_path):
    done = subprocess.run(
        [WATCHKEEP, "shell", "--no-imports", "--command", EVERY_WAY_OUT],
        env={
            "HOME": str(tmp_path),
            "PATH": os.defpath,
            "WATCHKEEP_DATA_DIR": str(tmp_path),
            "WATCHKEEP_LOG_LEVEL": "info",
            "WATCHKEEP_METRICS_TOKEN": "words that no rule knows",
            "DATABASE_URL": "postgres://app:horse%2Fbattery@127.0.0.1/unused",
        },
        capture_output=True,
        text=True,
    )

    ways = re.findall(r"(\w+)(?: \[masked: stored secret\]){3}", done.stderr)
    assert " ".join(ways) == "huey warning thread finalizer stderr later deferred process"
    assert done.returncode == 1
    for hidden in ((tmp_path / "secret_key").read_text(), "battery", "no rule", "acme"):
        assert hidden not in done.stderr
