"""The tools that only managed runs of some kinds have."""

from typing import Any

from django.conf import settings

from agents.actions.reviews import submit_review
from agents.managed import requests
from agents.managed.proposals import propose_tasks
from agents.mcp.tools.shape import Caller, Tool, string
from sessions.models import ReviewVerdict, RunKind
from workspaces.api.fields import Body, Choice, Item, Items, Name, Text
from workspaces.credentials import digest
from workspaces.errors import Conflict

LIMITS = settings.LIMITS
VERDICTS = [ReviewVerdict.APPROVE.value, ReviewVerdict.REQUEST_CHANGES.value]


class Verdict(Body):
    verdict = Choice(VERDICTS)
    text = Text(required=False, allow_blank=True)
    corrections = Items(child=Text(), max_length=LIMITS.learned_per_report, required=False)


class PlannedTask(Item):
    title = Text(max_length=LIMITS.title_chars)
    description = Text(required=False, allow_blank=True, max_length=LIMITS.task_chars)


class Plan(Body):
    tasks = Items(child=PlannedTask(), allow_empty=False, max_length=LIMITS.tasks_per_plan)


class Request(Body):
    agent = Name()
    text = Text()


class Answer(Body):
    text = Text()


def review(caller: Caller, **verdict: Any) -> str:
    run = caller.own_run
    if run.pull_request is None:
        raise Conflict("This run's pull request is gone.")
    submit_review(
        actor=caller.actor,
        project=caller.project,
        number=run.pull_request.number,
        idempotency_key=digest(f"{run.pk} {verdict}"),
        **verdict,
    )
    return "Your verdict is recorded. You can end your turn."


def plan(caller: Caller, tasks: list[dict[str, str]]) -> str:
    propose_tasks(actor=caller.actor, run=caller.own_run, tasks=tasks)
    return "The plan waits for a person. You can end your turn."


def ask_agent(caller: Caller, **request: str) -> str:
    requests.ask(actor=caller.actor, run=caller.own_run, is_handoff=False, **request)
    return (
        "Asked. The answer will come as a message. Go on with what does not depend on it, then "
        "end your turn: the run waits for the answer."
    )


def hand_off(caller: Caller, **request: str) -> str:
    requests.ask(actor=caller.actor, run=caller.own_run, is_handoff=True, **request)
    return "Handed off. That agent starts on this branch once your run has ended."


def answer_request(caller: Caller, text: str) -> str:
    requests.answer(actor=caller.actor, run=caller.own_run, text=text)
    return "Your answer is passed on. You can end your turn."


TOOLS = {
    "submit_review": Tool(
        act=review,
        kinds=(RunKind.REVIEW,),
        description="Give your verdict on the pull request that you are reviewing.",
        arguments=Verdict,
        required=("verdict",),
        properties={
            "verdict": string("Request changes only for what blocks the merge.", enum=VERDICTS),
            "text": string("What must change, where and why. Markdown."),
            "corrections": {
                "type": "array",
                "items": {"type": "string"},
                "description": "Rules that the author should keep to in later work too, each of "
                "which stands alone. They are offered to its memory.",
            },
        },
    ),
    "propose_tasks": Tool(
        act=plan,
        kinds=(RunKind.PLAN,),
        description="Hand in the whole plan. A second call replaces the first.",
        arguments=Plan,
        required=("tasks",),
        properties={
            "tasks": {
                "type": "array",
                "maxItems": LIMITS.tasks_per_plan,
                "items": {
                    "type": "object",
                    "required": ["title"],
                    "properties": {
                        "title": string("One line."),
                        "description": string("All that its agent needs, and how to tell done."),
                    },
                },
            }
        },
    ),
    "ask_agent": Tool(
        act=ask_agent,
        kinds=requests.KINDS_THAT_ASK,
        description="Ask a fellow agent something that the code and memory do not tell you. It "
        "sees your task and what has been pushed, but not your folder.",
        arguments=Request,
        required=("agent", "text"),
        properties={"agent": string("Its name."), "text": string("The question.")},
    ),
    "hand_off": Tool(
        act=hand_off,
        kinds=requests.KINDS_THAT_ASK,
        description="Leave a part of your task to a fellow agent whose role fits it better. It "
        "works on your branch after you, before the checks and the review.",
        arguments=Request,
        required=("agent", "text"),
        properties={"agent": string("Its name."), "text": string("What it should do.")},
    ),
    "answer_request": Tool(
        act=answer_request,
        kinds=(RunKind.ANSWER,),
        description="Answer the fellow agent whose question or handoff you are serving.",
        arguments=Answer,
        required=("text",),
        properties={"text": string(f"In {requests.ANSWER_CHARS:,} characters at most.")},
    ),
}
