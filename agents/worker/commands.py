"""The project's own commands in a sandbox: its setup, and its checks."""

import json
import uuid

from django.conf import settings

from agents.models import Check
from agents.sandbox import Sandbox
from agents.worker.endings import CodeAtFault
from agents.worker.work import Work
from workspaces.text.lines import headline
from workspaces.text.secrets import mask_secrets


def set_up(work: Work, sandbox: Sandbox) -> Check | None:
    """The setup script's result, if it failed."""
    result = run_script(work, sandbox, work.rules.setup) if work.rules.setup.strip() else None
    return result if result and not result.passed else None


def run_checks(work: Work, sandbox: Sandbox) -> None:
    """All of them, so that one revision can mend all that fails."""
    work.run.checks.all().delete()  # the queue's, from before the base moved
    if not work.rules.checks:
        return
    if broken := set_up(work, sandbox):
        broken.save()
        raise CodeAtFault(f"The setup script exited with status {broken.exit_code}.")
    failed = []
    for command in work.rules.checks:
        check = run_script(work, sandbox, command)
        check.save()
        if not check.passed:
            failed.append(headline(check.command, limit=80))
    if failed:
        raise CodeAtFault(f"Checks failed: {'; '.join(failed)}.")


def run_script(work: Work, sandbox: Sandbox, script: str) -> Check:
    call = {"tool": "bash", "call_id": uuid.uuid4().hex}
    work.step(f"Running {script}")
    work.enter("tool_call", json.dumps({"command": script}, ensure_ascii=False), **call)
    finished = sandbox.run(
        ["sh", "-ec", script], check=work.watch.check, most_chars=settings.LIMITS.check_output_chars
    )
    work.enter("tool_result", finished.output, is_error=finished.exit_code != 0, **call)
    return Check(
        run=work.run,
        command=mask_secrets(work.mask(script)),
        exit_code=finished.exit_code,
        seconds=finished.seconds,
        output=mask_secrets(work.mask(finished.output)),
    )
