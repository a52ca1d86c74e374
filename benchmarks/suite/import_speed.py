"""How long 200 transcripts take to import into a new server, against `agentsview sync`."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.data.transcripts import write_transcript
from benchmarks.figures import Figure, Options
from benchmarks.peers import agentsview
from benchmarks.rig.processes import Finished, family, run_to_end, wait_until_idle
from benchmarks.rig.servers import laptop_of, new_server
from tests.server import WATCHKEEP

MOST_TIMES_AS_LONG = 2
TRANSCRIPTS, TRANSCRIPT_BYTES = 200, 300_000
ROUNDS = 2


def measure(options: Options) -> Iterator[Figure]:
    count, rounds = (10, 1) if options.brief else (TRANSCRIPTS, ROUNDS)
    ours, theirs = [], []
    with TemporaryDirectory() as folder:
        for seed in range(count):
            write_transcript(Path(folder, "-home-ada-web"), size=TRANSCRIPT_BYTES, seed=seed)
        for _ in range(rounds):
            ours.append(_import(Path(folder)))
            if options.agentsview:
                theirs.append(agentsview.sync(options.agentsview, transcripts=Path(folder)))
    for each in ours + theirs:
        assert f" {count} sessions" in each.output, f"Not all were read:\n{each.output}"

    seconds = median(each.seconds for each in ours)
    peer = median(each.seconds for each in theirs) if theirs else None
    yield Figure(
        what=f"Importing {count} transcripts of {TRANSCRIPT_BYTES // 1000} KB",
        result=f"{seconds:.1f} s",
        beside=f"agentsview: {peer:.1f} s" if peer else "",
        target=f"{MOST_TIMES_AS_LONG} times agentsview's time",
        met=seconds <= MOST_TIMES_AS_LONG * peer if peer else None,
    )


def _import(transcripts: Path) -> Finished:
    with new_server() as server:
        wait_until_idle(*family(server.process.pid))
        return run_to_end([WATCHKEEP, "import", transcripts], environment=laptop_of(server))
