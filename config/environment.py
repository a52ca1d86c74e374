"""Reads the operator's environment, and names the variable when one is wrong."""

import os
import secrets
import shlex
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

SQLITE_FILE = "watchkeep.sqlite3"
SHORTEST_KEY = 50


def whole_number(name: str, *, default: int, least: int = 1) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def switch(name: str, *, default: bool = False) -> bool:
    value = os.environ.get(name, "").strip() or str(int(default))
    if value not in ("0", "1"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")
    return value == "1"


def existing_folder(name: str) -> Path | None:
    if not (value := os.environ.get(name, "").strip()):
        return None
    folder = Path(value).expanduser().resolve()
    if not folder.is_dir():
        raise ImproperlyConfigured(f"{name} must be a folder, and {folder} is not one.")
    return folder


def paths(name: str) -> list[Path]:
    """Separated as in PATH."""
    listed = [Path(part).expanduser() for part in os.environ.get(name, "").split(":") if part]
    for path in listed:
        if not (path.is_absolute() and path.exists()):
            raise ImproperlyConfigured(f"{name} must list absolute paths that exist, not {path}.")
    return listed


def commands(prefix: str) -> dict[str, list[str]]:
    """Those of all variables with the prefix, by the rest of the name, in lower case."""
    found = {}
    for name, value in os.environ.items():
        if name.startswith(prefix) and value.strip():
            try:
                found[name.removeprefix(prefix).lower()] = shlex.split(value)
            except ValueError as error:
                raise ImproperlyConfigured(f"{name} is not a command: {error}.") from error
    return found


def public_url(name: str = "WATCHKEEP_URL") -> str:
    """The address that people type, or "" when the operator has set none."""
    url = os.environ.get(name, "").strip().rstrip("/")
    if url and not _is_origin(url):
        raise ImproperlyConfigured(
            f"{name} must look like https://example.com, with no path, not {url!r}."
        )
    return url


def _is_origin(url: str) -> bool:
    """Every link is this with a path behind it, so it must end at its host or its port."""
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return (
        parts.scheme in ("http", "https") and has_host and url.partition("://")[2] == parts.netloc
    )


def data_folder() -> Path:
    named = os.environ.get("WATCHKEEP_DATA_DIR") or platformdirs.user_data_dir("watchkeep")
    folder = Path(named).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot make the data folder {folder}: {error.strerror}. Set WATCHKEEP_DATA_DIR."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("WATCHKEEP_SECRET_KEY", "").strip():
        if len(key) < SHORTEST_KEY:
            raise ImproperlyConfigured(
                f"WATCHKEEP_SECRET_KEY must have {SHORTEST_KEY} random characters or more. "
                "`openssl rand -hex 32` makes one."
            )
        return key
    path = folder / "secret_key"
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(64))
                draft.flush()
                os.fsync(draft.fileno())
                # A link appears whole or not at all, and only the first of two starts makes it.
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {path}: {error.strerror}.") from error


def place_of_secret_key(folder: Path) -> str:
    is_given = os.environ.get("WATCHKEEP_SECRET_KEY", "").strip()
    return "WATCHKEEP_SECRET_KEY" if is_given else str(folder / "secret_key")


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "").strip()
    if not url:
        return ""
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")
    from redis import ConnectionPool, RedisError

    try:
        ConnectionPool.from_url(url).make_connection()  # which does not connect yet
    except (ValueError, TypeError, RedisError):
        raise _unreadable("REDIS_URL", like="redis://:password@host:6379/0") from None
    return url


def database(folder: Path, *, threads: int) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "").strip()
    if not url:
        return {
            "ENGINE": "config.sqlite",
            "NAME": folder / SQLITE_FILE,
            "CONN_MAX_AGE": None,  # opening one reads the whole schema
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # FULL: an acknowledged write survives a power cut.
                # secure_delete: forgotten text does not linger in free pages.
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
                ),
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Unset it for SQLite.")
    config = _postgresql(url)
    pool = {
        "min_size": 1,
        "max_size": threads + 4,  # sockets and downloads use the database too
        "timeout": 5,
        "reconnect_timeout": 2,  # or after a long outage it would pause for minutes between tries
    }
    # Left to the system, a query to a machine that has vanished holds its thread for hours.
    waits = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5}
    waits["tcp_user_timeout"] = 30_000
    options = {**waits, **config.get("OPTIONS", {}), "pool": pool}
    return config | {"ENGINE": "config.postgresql", "OPTIONS": options, "CONN_MAX_AGE": 0}


def _postgresql(url: str) -> dict[str, Any]:
    with suppress(ValueError):
        config: dict[str, Any] = environ.Env.db_url_config(url)
        if config["NAME"] or "service" in config.get("OPTIONS", {}):
            return config
    raise _unreadable("DATABASE_URL", like="postgres://user:password@host:5432/name")


def _unreadable(name: str, *, like: str) -> ImproperlyConfigured:
    """The parser's own message may quote a part of the password."""
    return ImproperlyConfigured(
        f"{name} must look like {like}, with only options that its client knows. "
        "In a password, write / ? # @ as %2F %3F %23 %40."
    )
