"""Deletes what an agent has had its hands on."""

import subprocess
from pathlib import Path

from agents.sandbox.errors import SandboxError
from agents.sandbox.mounts import SYSTEM_PATH


def remove(folder: Path) -> None:
    """Follows no link. shutil.rmtree would give up on locked folders, and on very deep ones."""
    if _run("rm", "-rf", folder=folder).returncode == 0:
        return
    _run("chmod", "-R", "u+rwX", folder=folder)
    if (second := _run("rm", "-rf", folder=folder)).returncode:
        said = second.stderr.decode(errors="replace").partition("\n")[0]
        raise SandboxError(f"{folder} could not be deleted. {said[:300]}")


def _run(*command: str, folder: Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(  # noqa: S603
        [*command, folder.absolute()],
        env={"PATH": ":".join(SYSTEM_PATH)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
