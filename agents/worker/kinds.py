"""What each kind of run does. Each returns its summary, or raises why it ended early."""

from collections.abc import Callable

from agents.worker import changing, merging, reading
from agents.worker.chat.turns import chat
from agents.worker.work import Work
from sessions.models import RunKind


def answer(work: Work) -> str:
    request = getattr(work.run, "request", None)
    return (changing.take_over if request and request.is_handoff else reading.answer)(work)


KINDS: dict[str, Callable[[Work], str]] = {
    RunKind.IMPLEMENT: changing.implement,
    RunKind.REVISE: changing.revise,
    RunKind.UPDATE: changing.update,
    RunKind.ANSWER: answer,
    RunKind.REVIEW: reading.review,
    RunKind.PLAN: reading.plan,
    RunKind.CHAT: chat,
    RunKind.CHECKS: merging.check,
    RunKind.QUEUE: merging.merge,
}
