"""Has the kernel hold this process to some more memory and CPU time than it has used so far."""

import re
import resource
import signal
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

MEGABYTES, SECONDS = 200, 10
STATUS = Path("/proc/self/status")


@contextmanager
def capped():
    """Past the memory, an allocation fails, and so does the request."""
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGXCPU, signal.signal(signal.SIGXCPU, _give_up))
        _lower(stack, resource.RLIMIT_CPU, to=int(time.process_time()) + 1 + SECONDS)
        if STATUS.exists():  # only Linux enforces it
            held = int(re.search(r"VmData:\s*(\d+) kB", STATUS.read_text())[1]) * 1024
            _lower(stack, resource.RLIMIT_DATA, to=held + MEGABYTES * 2**20)
        yield


def _lower(stack, kind, *, to):
    before = resource.getrlimit(kind)
    stack.callback(resource.setrlimit, kind, before)
    resource.setrlimit(kind, (to, before[1]))


def _give_up(*_):
    pytest.fail(f"This has taken more than {SECONDS} seconds of CPU time.")
