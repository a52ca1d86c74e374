"""The memory that it takes to import one transcript of 1 GB, which needs 2 GB of free disk."""

from collections.abc import Iterator

from benchmarks.data.transcripts import write_transcript
from benchmarks.figures import Figure, Options
from benchmarks.rig.processes import megabytes, run_to_end
from benchmarks.rig.servers import laptop_of, new_server
from tests.server import WATCHKEEP

MOST_MEGABYTES = 300


def measure(options: Options) -> Iterator[Figure]:
    size = 10 if options.brief else 1_000
    with new_server() as server:
        transcript = write_transcript(server.folder, size=size * 10**6, seed=0)
        client = run_to_end([WATCHKEEP, "import", transcript], environment=laptop_of(server))
        peak = megabytes(server.process.pid, "VmHWM")
    yield Figure(
        what=f"Peak memory while importing one transcript of {size:,} MB",
        result=f"import {client.peak_megabytes:.0f} MB, server {peak:.0f} MB, "
        f"in {client.seconds:.0f} s",
        target=f"{MOST_MEGABYTES} MB each",
        met=max(client.peak_megabytes, peak) < MOST_MEGABYTES,
    )
