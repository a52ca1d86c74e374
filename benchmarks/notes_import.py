"""How long a vault of 5,000 notes takes in and out, and how long another writer waits meanwhile.

python -m benchmarks.notes_import
"""

import os
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.notes_data import notes_of
from benchmarks.search_data import fill
from tests.server import Installation, installation

NOTES = 5_000


def main() -> None:
    with TemporaryDirectory() as folder, installation(Path(folder)) as server:
        vault = Path(folder, "vault.zip")
        with ZipFile(vault, "w", ZIP_DEFLATED) as archive:
            for path, text in notes_of(NOTES):
                archive.writestr(f"{path}.md", text)
        fill(server, 0)
        server.serve()
        for arguments in (
            ("import_notes", "acme", vault),
            ("import_notes", "acme", vault),
            ("export_notes", "acme", Path(folder, "export.zip")),
        ):
            measure(server, *arguments)
    print(f"Load average: {os.getloadavg()[0]:.1f}")


def measure(server: Installation, *arguments: object) -> None:
    api, waits = server.api(next(iter(server.tokens.values()))), []
    started, command = time.monotonic(), [server.program, *map(str, arguments)]
    with subprocess.Popen(command, env=server.environment) as running:
        while running.poll() is None:
            sent = time.monotonic()
            api.post("/workspaces/acme/note-additions/Log", {"text": f"- {sent}"})
            waits.append(1_000 * (time.monotonic() - sent))
            time.sleep(0.2)
    if running.returncode:
        raise SystemExit(running.returncode)
    print(
        f"{arguments[0]}: {time.monotonic() - started:.1f} s. "
        f"Another's {len(waits)} writes took "
        f"{statistics.median(waits):.0f} ms in the median, and {max(waits):.0f} ms at most."
    )


if __name__ == "__main__":
    main()
