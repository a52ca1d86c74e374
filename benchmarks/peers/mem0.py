"""Starts `mem0_process` in mem0's own environment, and talks to it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.rig.processes import clean_environment
from tests.model import downloaded_model

OFFLINE = {"MEM0_TELEMETRY": "False", "HF_HUB_OFFLINE": "1"}


@contextmanager
def running_mem0(python: Path) -> Iterator[Callable[..., Any]]:
    command = [python, "-P", Path(__file__).with_name("mem0_process.py"), downloaded_model()]
    with (
        TemporaryDirectory() as home,
        subprocess.Popen(
            command,
            env=clean_environment(Path(home)) | OFFLINE,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):

        def ask(**request: object) -> Any:
            print(json.dumps(request), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, "mem0 ended early."
            return json.loads(answer)

        yield ask
