"""Says what the figures were measured on."""

import os
import platform
import re
import sqlite3
from functools import cache
from importlib.metadata import version
from pathlib import Path

import psycopg
import redis

DATABASES = ("SQLite", "PostgreSQL")


def database() -> str:
    return "PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite"


@cache
def description() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("Django", "daphne"))
    return (
        f"{os.cpu_count()} cores of {_processor()}, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, {libraries}, {_stores()}"
    )


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return named[1] if named else platform.machine()


def _stores() -> str:
    if database() == "SQLite":
        return f"SQLite {sqlite3.sqlite_version}"
    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        release, fsync, buffers = (
            connection.execute(f"SHOW {name}").fetchone()[0].split()[0]
            for name in ("server_version", "fsync", "shared_buffers")
        )
    postgres = f"PostgreSQL {release} (fsync {fsync}, shared_buffers {buffers})"
    if not (url := os.environ.get("REDIS_URL")):
        return f"{postgres}, no Redis"
    with redis.from_url(url) as client:
        return f"{postgres}, Redis {client.info()['redis_version']}"
