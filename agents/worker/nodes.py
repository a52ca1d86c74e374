"""A workflow's nodes. Each has a fresh clone, from which nothing is pushed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from agents.models import Node
from agents.sandbox import Sandbox
from agents.worker import prompts
from agents.worker.branches import cloned_to_read
from agents.worker.commands import run_script, set_up
from agents.worker.dialogue import dialogue
from agents.worker.endings import Failed
from agents.worker.work import Work
from agents.workflows.filling import command_for
from workspaces.text.secrets import mask_and_cut


def run_command(work: Work) -> str:
    command = command_for(work.run.node)
    if taken := sorted(command.environment.keys() & work.environment.values.keys()):
        raise Failed(
            f"{taken[0]} is one of the project's variables, so it cannot hold a workflow's value. "
            "Rename one of the two."
        )
    with _prepared(work) as sandbox:
        given = replace(sandbox, environment={**sandbox.environment, **command.environment})
        result = run_script(work, given, command.script)
    result.save()
    _keep_output(work, result.output.rstrip("\r\n"))
    if not result.passed:
        raise Failed(f"The command exited with status {result.exit_code}.")
    return ""


def run_prompt(work: Work) -> str:
    def keep(reply: str) -> None:
        if reply.strip():
            _keep_output(work, reply.strip())

    with _prepared(work) as sandbox, dialogue(work, sandbox, after_turn=keep) as talk:
        talk.begin(prompts.node(work.run))
    return ""


@contextmanager
def _prepared(work: Work) -> Iterator[Sandbox]:
    with cloned_to_read(work, pull=None) as (sandbox, _):
        if broken := set_up(work, sandbox):
            broken.save()
            raise Failed(f"The setup script exited with status {broken.exit_code}.")
        yield sandbox


def _keep_output(work: Work, text: str) -> None:
    text = work.mask(text).replace("\0", "\N{REPLACEMENT CHARACTER}")
    output = mask_and_cut(text, limit=settings.LIMITS.check_output_chars)
    Node.objects.filter(run=work.run).update(output=output)
