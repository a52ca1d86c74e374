"""A sandbox as this server sets it up, and an agent at work in it."""

import os
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from agents import sandbox as sandboxes
from agents.acp import relay
from agents.acp.permissions import Permit, grant_once
from agents.acp.presets import PRESETS, launch
from agents.sandbox import Process, Program, Sandbox, SandboxError
from workspaces.models import Agent

if TYPE_CHECKING:
    from agents.acp.conversation import Conversation, McpServer


@dataclass(frozen=True)
class Launched:
    process: Process
    conversation: "Conversation"  # not opened yet


def run_folders() -> Path:
    return settings.DATA_DIR / "runs"


@contextmanager
def prepared_sandbox(environment: Mapping[str, str], *, name: str = "") -> Iterator[Sandbox]:
    """Empty, and removed afterwards. Its folder's parent is the worker's own, and unseen."""
    if settings.SANDBOX and (problem := sandboxes.problem()):
        raise SandboxError(problem)
    folder = run_folders() / (name or uuid.uuid4().hex)
    try:
        yield Sandbox(
            folder=folder / "sandbox",
            environment=environment,
            shown=settings.SANDBOX_PATHS,
            hidden=[settings.DATA_DIR],
            confined=settings.SANDBOX,
            path_entries=_bin_folders(settings.SANDBOX_PATHS),
        )
    finally:
        sandboxes.remove(folder)


def _bin_folders(paths: list[Path]) -> list[str]:
    folders = (path if path.name == "bin" else path / "bin" for path in paths)
    return [str(folder) for folder in folders if folder.is_dir()]


@contextmanager
def talking(
    sandbox: Sandbox,
    agent: Agent,
    *,
    model: str,
    prefix: str,
    mask: Callable[[str], str],
    permit: Permit = grant_once,
) -> Iterator[Launched]:
    """Afterwards no process of the agent is left."""
    from agents.acp.conversation import Conversation  # the library is slow to import

    command, is_trusted = agent.command, agent.command_from_operator
    if agent.harness:
        preset = PRESETS[agent.harness]
        arguments, more = launch(
            preset, model=model, environment=sandbox.environment, home=sandbox.home
        )
        command = [*settings.HARNESS_COMMANDS.get(agent.harness, preset.command), *arguments]
        sandbox, is_trusted = replace(sandbox, environment={**sandbox.environment, **more}), True
    program = _located(command, trusted=is_trusted)
    pipe = subprocess.PIPE
    sandbox = sandbox.showing(program).showing(_relay())
    with (
        sandbox.start(program.command, stdin=pipe, stdout=pipe, stderr=pipe) as process,
        Conversation(process.popen, prefix=prefix, mask=mask, permit=permit) as conversation,
    ):
        try:
            yield Launched(process, conversation)
        finally:
            process.end()  # first, as Stop must not wait for the conversation to close


def mcp_server(token: str) -> "McpServer":
    from agents.acp.conversation import McpServer

    return McpServer(url=f"{settings.INTERNAL_URL}/mcp", token=token, relay=_relay().command)


@cache
def _relay() -> Program:
    """By the bare interpreter, so that the server's own packages stay out of sight."""
    return _located([os.path.realpath(sys.executable), "-I", relay.__file__], trusted=True)


def _located(command: list[str], *, trusted: bool) -> Program:
    return sandboxes.locate(command, trusted=trusted, path=os.environ.get("PATH", os.defpath))
