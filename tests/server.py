"""A real `watchkeep serve` on loopback, with a new HOME and a database of its own."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import psycopg

from tests.calls import Calls
from tests.migrated import migrated_postgres, migrated_sqlite, new_database

WATCHKEEP = Path(sys.executable).with_name("watchkeep")
PASSWORD = "a long enough phrase"
TEAM = """
tokens = [
    { name = "owner", user = "owner", kind = "personal" },
    { name = "dev", user = "dev", kind = "personal" },
    { name = "laptop", user = "dev", kind = "agent" },
]

[[workspaces]]
slug = "acme"
members = { owner = "admin", dev = "member" }
projects = [{ slug = "web", remote = "git@example.com:acme/web.git" }, { slug = "api" }]
agents = [{ name = "backend" }]
"""


class Installation:
    def __init__(self, folder, database_url=None, program=WATCHKEEP):
        self.folder, self.program = folder, program
        self.url = self.process = None
        self.log = folder / "serve.log"
        self.environment = {
            "HOME": str(folder),
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
            "OPENBLAS_NUM_THREADS": "1",  # or numpy's idle threads spin at each start
            "WATCHKEEP_DATA_DIR": str(folder / "data"),
            "WATCHKEEP_RECALL_BY_MEANING": "0",  # or it would download the model
        }
        if database_url:
            self.environment["DATABASE_URL"] = database_url
            self.environment["REDIS_URL"] = os.environ.get("REDIS_URL", "")

    def use_model(self, folder):
        self.environment |= {"WATCHKEEP_RECALL_BY_MEANING": "1", "WATCHKEEP_MODEL_DIR": str(folder)}

    def command(self, *arguments, **environment):
        address = {"WATCHKEEP_URL": self.url} if self.url else {}
        return subprocess.run(
            [self.program, *map(str, arguments)],
            env=self.environment | address | environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def begin(self, *arguments, **environment):
        """A command that goes on beside the test."""
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def shell(self, code):
        done = self.command("shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def connect(self):
        """To its database, whichever that is, in autocommit."""
        if url := self.environment.get("DATABASE_URL"):
            return closing(psycopg.connect(url, autocommit=True))
        file = Path(self.environment["WATCHKEEP_DATA_DIR"], "watchkeep.sqlite3")
        return closing(sqlite3.connect(file, isolation_level=None, timeout=60))

    def sql(self, statement):
        with self.connect() as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def provision(self, toml):
        """Return the new tokens and the password links, by name."""
        file = self.folder / "team.toml"
        file.write_text(toml)
        done = self.command("provision", file)
        assert done.returncode == 0, done.stderr
        links = dict(re.findall(r"^(\S+) sets a password at (\S+)$", done.stderr, re.MULTILINE))
        return json.loads(done.stdout)["tokens"], links

    def serve(self, *flags):
        """Start on a free port, or on the same one as before. Return what it printed."""
        port = urlsplit(self.url).port if self.url else 0
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [self.program, "serve", "--port", str(port), *flags],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: "Watchkeep is at" in self.log.read_text() or self.process.poll())
        assert self.process.poll() is None, self.log.read_text()
        self.url = re.search(r"is at (\S+)", self.log.read_text())[1]
        return self.log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(timeout=20)
        finally:
            self.process.kill()

    def metric(self, name):
        token = self.environment["WATCHKEEP_METRICS_TOKEN"]
        request = Request(f"{self.url}/metrics", headers={"Authorization": f"Bearer {token}"})
        with urlopen(request) as answer:
            return float(re.search(rf"\nwatchkeep_{name} (.*)", answer.read().decode())[1])

    def api(self, token=None):
        return RemoteApi(self.url, token)


class RemoteApi(Calls):
    def __init__(self, url, token):
        self.url, self.token = url, token

    def with_token(self, token):
        return RemoteApi(self.url, token)

    def send(self, method, path, body=None):
        headers = {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        connection.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
        answer = connection.getresponse()
        content = answer.read()
        connection.close()
        return SimpleNamespace(
            status_code=answer.status,
            headers=answer.headers,
            content=content,
            json=lambda: json.loads(content),
        )


@contextmanager
def installation(folder, *, migrated=True, **options):
    on_postgres = bool(os.environ.get("DATABASE_URL"))
    template = migrated_postgres() if migrated and on_postgres else None
    with new_database(like=template) as database_url:
        made = Installation(folder, database_url, **options)
        if migrated and not on_postgres:
            (folder / "data").mkdir(mode=0o700, exist_ok=True)
            shutil.copy(migrated_sqlite(), folder / "data" / "watchkeep.sqlite3")
        try:
            yield made
        finally:
            if made.process and made.process.poll() is None:
                made.stop()
    assert not made.log.exists() or "Traceback" not in made.log.read_text(), made.log.read_text()


def eventually(check, *, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result
