"""How long a vault of 5,000 notes takes in and out, and how long another writer waits meanwhile."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.data.notes import notes_of
from benchmarks.data.team import TEAM
from benchmarks.figures import Figure, Options
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import ms, timed
from tests.server import Installation

NOTES = 5_000


def measure(options: Options) -> Iterator[Figure]:
    count = 100 if options.brief else NOTES
    with new_server(TEAM) as server:
        vault, export = server.folder / "vault.zip", server.folder / "export.zip"
        with ZipFile(vault, "w", ZIP_DEFLATED) as archive:
            for path, text in notes_of(count):
                archive.writestr(f"{path}.md", text)
        yield Figure(what=f"Importing {count:,} notes", result=_run(server, "import_notes", vault))
        yield Figure(what="Exporting them", result=_run(server, "export_notes", export))


def _run(server: Installation, command: str, file: Path) -> str:
    api, waits, started = server.api(server.tokens["dev"]), [], time.monotonic()
    with subprocess.Popen(
        [server.program, command, "acme", file], env=server.environment, stdout=subprocess.DEVNULL
    ) as running:
        while running.poll() is None:
            line = {"text": f"- {time.monotonic()}"}
            timed(waits, api.post, "/workspaces/acme/note-additions/Log", line)
            time.sleep(0.2)
    assert running.returncode == 0, f"{command} failed."
    return f"{time.monotonic() - started:.1f} s; another's write takes at most {ms(max(waits))}"
