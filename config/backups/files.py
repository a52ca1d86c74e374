"""The file itself, with the label that marks it as a backup."""

import os
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from config.environment import SQLITE_FILE
from config.worker import WATCHKEEP

FORMAT = 1
_LABEL = "watchkeep_backup"


@dataclass(frozen=True, kw_only=True)
class Label:
    format: int
    release: str
    made_at: str
    key_check: str  # tells whether a secret key is the same, and nothing of the key


def key_check() -> str:
    return salted_hmac("watchkeep.backup", "", algorithm="sha256").hexdigest()[:16]


@contextmanager
def staged(*, beside: Path) -> Iterator[Path]:
    """Where to put a database, in a folder that only its owner reads. Gone afterwards."""
    with TemporaryDirectory(prefix=".watchkeep-", dir=beside) as folder:
        yield Path(folder, SQLITE_FILE)


def migrate_file(database: Path) -> None:
    """In a process of its own, since migrations that change data use the default database."""
    environment = {**os.environ, "DATABASE_URL": "", "WATCHKEEP_DATA_DIR": str(database.parent)}
    command = [*WATCHKEEP, "migrate", "--skip-checks", "--verbosity=0"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)  # noqa: S603
    if done.returncode:
        raise CommandError(f"The backup's tables could not be brought up to date.\n{done.stderr}")


def snapshot(source: Path, *, into: Path) -> None:
    """Writers go on meanwhile. Free pages are left out."""
    with closing(sqlite3.connect(source, timeout=20)) as database:
        database.execute("VACUUM INTO ?", [str(into)])


def publish(draft: Path, *, at: Path) -> None:
    """The backup appears whole or not at all."""
    label = Label(
        format=FORMAT,
        release=version("watchkeep"),
        made_at=timezone.now().isoformat(timespec="seconds"),
        key_check=key_check(),
    )
    with closing(sqlite3.connect(draft, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=DELETE")  # one file, also when it is opened
        database.execute(f"CREATE TABLE {_LABEL} (name TEXT PRIMARY KEY, value)")
        database.executemany(f"INSERT INTO {_LABEL} VALUES (?, ?)", asdict(label).items())  # noqa: S608
    draft.chmod(0o600)
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(at)


def take_label(copy: Path) -> Label:
    """Checks a copy of a backup, and makes it a plain database."""
    try:
        with closing(sqlite3.connect(copy, isolation_level=None)) as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("malformed")
            values = dict(database.execute(f"SELECT name, value FROM {_LABEL}"))  # noqa: S608
            database.execute(f"DROP TABLE {_LABEL}")
    except sqlite3.DatabaseError as error:
        raise CommandError(_why_unreadable(copy, error)) from error
    if values.get("format") != FORMAT:
        raise CommandError(f"This backup is from a newer release, {values.get('release')}.")
    return Label(**{name: values[name] for name in Label.__annotations__})


def _why_unreadable(copy: Path, error: sqlite3.DatabaseError) -> str:
    if "malformed" in str(error):
        return "This backup is damaged or cut short."
    with copy.open("rb") as file:
        is_packed = file.read(4).startswith((b"\x1f\x8b", b"PK", b"\x28\xb5\x2f\xfd", b"\xfd7zX"))
    if is_packed:
        return "This file is compressed. Unpack it first."
    if "no such table" in str(error) or "not a database" in str(error):
        return "This file was not made by `watchkeep backup`."
    return f"This backup cannot be read in {settings.DATA_DIR}: {error}."
