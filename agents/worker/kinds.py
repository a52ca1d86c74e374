"""What each kind of run does. Each returns its summary, or raises why it ended early."""

from collections.abc import Callable

from agents.worker import changing, merging, nodes, reading
from agents.worker.chat.turns import chat
from agents.worker.work import Work
from sessions.models import RunKind


def answer(work: Work) -> str:
    if work.run.is_node:
        return nodes.run_prompt(work)
    request = getattr(work.run, "request", None)
    return (changing.take_over if request and request.is_handoff else reading.answer)(work)


def check(work: Work) -> str:
    return (nodes.run_command if work.run.is_node else merging.check)(work)


KINDS: dict[str, Callable[[Work], str]] = {
    RunKind.IMPLEMENT: changing.implement,
    RunKind.REVISE: changing.revise,
    RunKind.UPDATE: changing.update,
    RunKind.ANSWER: answer,
    RunKind.REVIEW: reading.review,
    RunKind.PLAN: reading.plan,
    RunKind.CHAT: chat,
    RunKind.CHECKS: check,
    RunKind.QUEUE: merging.merge,
}
