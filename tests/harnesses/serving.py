"""A server in a harness's network, so that its sandboxes have no way out either."""

import os
import shlex
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.agents.sandbox.needs import need_bubblewrap
from tests.server import WATCHKEEP, installation


@contextmanager
def installation_beside(harness, folder):
    need_bubblewrap()
    folder.mkdir()
    program = folder / "watchkeep"
    inside = shlex.join([*harness.namespace.enter_network(), str(WATCHKEEP)])
    program.write_text(f'#!/bin/sh\nexec {inside} "$@"\n')
    program.chmod(0o755)
    if urlsplit(database := os.environ.get("DATABASE_URL", "")).port:
        harness.expose(database)
    with installation(folder, program=program) as server:
        server.environment["PATH"] = harness.environment["PATH"]
        server.environment["WATCHKEEP_ALLOW_LOCAL_REMOTES"] = "1"
        yield server
