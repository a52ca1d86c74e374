"""A Redis, a PostgreSQL and a disk of a test's own, which it may kill, pause or fill."""

import errno
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import redis

from tests.migrated import migrated_postgres, new_database
from tests.server import eventually


def give_up(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Redis:
    """It saves nothing, so it comes back empty."""

    def __init__(self):
        self.program = shutil.which("redis-server") or give_up("redis-server is not on PATH")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([self.program, *options], stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextmanager
    def down(self):
        self.kill()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def silent(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class Postgres:
    """A cluster in `folder`, with a copy of the migrated database. PostgreSQL refuses root."""

    def __init__(self, folder):
        debians = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        found = max(debians, default=shutil.which("initdb")) or give_up("initdb is not on PATH")
        self.programs = Path(found).resolve().parent
        self.folder, self.port = folder, free_port()
        self.user = "postgres" if os.geteuid() == 0 else None
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self.folder.mkdir()
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C")
        self.start()
        with new_database(like=migrated_postgres()) as source:  # a template in use cannot be copied
            dump = self._run("pg_dump", "--no-owner", source)
        self._run("psql", "--set=ON_ERROR_STOP=1", self.url, input=dump)
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c jit=off"
        self._run("pg_ctl", "start", "--wait", "--log", os.devnull, "--options", options)

    def crash(self):
        """Without a checkpoint, so the next start has to recover."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def _run(self, program, *arguments, check=True, input=None):
        done = subprocess.run(
            [self.programs / program, *arguments],
            env={"PGDATA": str(self.folder), "LANG": "C.UTF-8"},
            cwd="/",
            user=self.user,
            input=input,
            capture_output=True,
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout


class Disk:
    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def full(self):
        ballast = self.folder / "ballast"
        with ballast.open("wb", buffering=0) as file, pytest.raises(OSError) as failure:  # noqa: PT011, PT012
            while True:
                file.write(bytes(2**20))
        assert failure.value.errno == errno.ENOSPC
        try:
            yield
        finally:
            ballast.unlink()


@contextmanager
def small_disk():
    with TemporaryDirectory() as folder:
        mount = ["mount", "--types", "tmpfs", "--options", "size=200m", "small", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            give_up("mounting a small disk needs Linux, and root")
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
