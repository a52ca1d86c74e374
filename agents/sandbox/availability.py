"""Whether bubblewrap works on this machine."""

import tempfile
from functools import cache
from pathlib import Path

from agents.sandbox.errors import SandboxError
from agents.sandbox.sandbox import Sandbox

_REFUSED = (
    "bubblewrap may not make its namespaces on the server. On Ubuntu, give bwrap an AppArmor "
    "profile that allows `userns`. In a container, allow user namespaces and a new /proc. "
    "Elsewhere, see that the sysctl user.max_user_namespaces is above 0."
)
_WITHOUT = "To run agents without a sandbox, set WATCHKEEP_SANDBOX=0."


def problem() -> str:
    """The cause with its fix, or "" when there is none."""
    try:
        _try_out()
    except SandboxError as error:
        return f"{error} {_WITHOUT}"
    return ""


@cache  # which keeps no exception, so that a fix needs no restart
def _try_out() -> None:
    with tempfile.TemporaryDirectory(prefix="watchkeep-sandbox-") as folder:
        sandbox = Sandbox(Path(folder), {}, network=False)
        finished = sandbox.run(["true"], check=lambda: None, most_chars=500)
    if finished.exit_code:
        raise SandboxError(f"{_REFUSED} It said: {' '.join(finished.output.split()).rstrip('.')}.")
