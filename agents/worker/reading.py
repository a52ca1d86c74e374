"""The runs whose agent reads and replies. Nothing that they do to their clone is pushed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agents.managed import requests
from agents.models import AgentRequest
from agents.worker import prompts
from agents.worker.branches import cloned, cloned_to_read
from agents.worker.commands import set_up
from agents.worker.dialogue import Dialogue, dialogue
from agents.worker.endings import Failed
from agents.worker.work import Work
from sessions.models import PullRequest, ReviewVerdict
from workspaces.actor import SYSTEM
from workspaces.text.secrets import mask_and_cut


def review(work: Work) -> str:
    pull = work.pull
    verdicts = pull.reviews.filter(run_id=work.run.pk).exclude(verdict=ReviewVerdict.COMMENT)
    with cloned(work, pull=pull) as (sandbox, checkout):
        set_up(work, sandbox)
        with dialogue(work, sandbox) as talk:
            talk.begin(prompts.review(work.run, pull, checkout))
            _insist(talk, on=verdicts.exists, what="verdict", tool="submit_review")
    return ""


def plan(work: Work) -> str:
    with _looking(work, pull=None) as talk:
        talk.begin(prompts.plan(work.run))
        _insist(talk, on=work.run.proposed_tasks.exists, what="plan", tool="propose_tasks")
    return ""


def answer(work: Work) -> str:
    request = AgentRequest.objects.filter(run=work.run).first()
    asker = request.asker if request else None
    with _looking(work, pull=(asker or work.run).pull_request) as talk:
        if asker and hasattr(request, "question"):  # a last message might be "I do not know"
            talk.begin(prompts.question(work.run, asker=asker))
            open_questions = asker.questions.filter(answered_at=None, passed_on_at=None)
            unsettled = open_questions.filter(request=request)
            _insist(talk, on=lambda: not unsettled.exists(), what="answer", tool="answer_request")
        else:
            hand_in_answer(work, talk.begin(prompts.answer(work.run, asker=asker)))
    return ""


def hand_in_answer(work: Work, reply: str) -> None:
    """An agent that did not use the tool has answered with its last message."""
    if reply.strip() and AgentRequest.objects.filter(run=work.run, answer="").exists():
        text = mask_and_cut(reply, limit=requests.ANSWER_CHARS)
        requests.answer(actor=SYSTEM, run=work.run, text=text)


@contextmanager
def _looking(work: Work, *, pull: PullRequest | None) -> Iterator[Dialogue]:
    with cloned_to_read(work, pull=pull) as (sandbox, _), dialogue(work, sandbox) as talk:
        yield talk


def _insist(talk: Dialogue, *, on: Callable[[], bool], what: str, tool: str) -> None:
    if not on() and talk.has_tools:
        talk.ask(prompts.reminder(what=what, tool=tool), step=f"Asked again for its {what}")
    if not on():
        raise Failed(f"The agent handed in no {what}: it did not call the tool {tool}.")
