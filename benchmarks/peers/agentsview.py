"""agentsview, with a new HOME and in a network namespace that leads nowhere."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rig.processes import Finished, clean_environment, run_to_end


def sync(program: Path, *, transcripts: Path) -> Finished:
    with TemporaryDirectory() as home:
        Path(home, ".claude").mkdir()
        Path(home, ".claude/projects").symlink_to(transcripts)
        return run_to_end(
            ["unshare", "--map-root-user", "--net", program, "sync"],
            environment=clean_environment(Path(home)) | {"AGENTSVIEW_NO_DAEMON": "1"},
        )
