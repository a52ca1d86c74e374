"""The tools that only managed runs of some kinds have."""

from typing import Any

from django.conf import settings

from agents.actions.reviews import submit_review
from agents.managed import questions, requests
from agents.managed.proposals import propose_tasks
from agents.mcp.tools.shape import Caller, Tool, string
from sessions.models import ReviewVerdict, RunKind
from workspaces.api.fields import Body, Choice, Item, Items, Name, Text
from workspaces.credentials import digest
from workspaces.errors import Conflict

LIMITS = settings.LIMITS
HOW_IT_COMES = (
    "The answer will come as a message. Go on with what does not depend on it, then end your "
    "turn: the run waits for the answer."
)
NOTE = string(
    "For the lead: the note in which the answer is saved, by name or path. It is made for this "
    "project if it is missing. Default: Answers."
)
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


class Words(Body):
    text = Text()


class NamedNote(Body):
    note = Text(required=False, allow_blank=True)


class Answer(Words, NamedNote):
    pass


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
    return f"Asked. {HOW_IT_COMES}"


def hand_off(caller: Caller, **request: str) -> str:
    requests.ask(actor=caller.actor, run=caller.own_run, is_handoff=True, **request)
    return "Handed off. That agent starts on this branch once your run has ended."


def ask_question(caller: Caller, text: str) -> str:
    question = questions.ask_question(actor=caller.actor, run=caller.own_run, text=text)
    if question.answered_at:
        return "That has been answered, in a message to you."
    return f"Asked {'a person' if question.passed_on_at else 'the lead'}. {HOW_IT_COMES}"


def answer_request(caller: Caller, **answer: str) -> str:
    fate = questions.answer_as_agent(actor=caller.actor, run=caller.own_run, **answer)
    return " ".join(filter(None, ["Your answer is passed on.", fate, "You can end your turn."]))


def pass_to_person(caller: Caller, note: str = "") -> str:
    questions.decline_question(actor=caller.actor, run=caller.own_run, note=note)
    return "A person is asked. You can end your turn."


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
        replaces=True,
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
    "ask_question": Tool(
        act=ask_question,
        kinds=requests.KINDS_THAT_ASK,
        description="Ask what you cannot find in the code, notes or memory, and should not decide "
        "alone. It goes to the team's lead agent, or else to a person.",
        arguments=Words,
        required=("text",),
        properties={"text": string("The question in its first line, and then what bears on it.")},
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
        properties={
            "text": string(f"In {requests.ANSWER_CHARS:,} characters at most."),
            "note": NOTE,
        },
    ),
    "pass_to_person": Tool(
        act=pass_to_person,
        kinds=(RunKind.ANSWER,),
        description="For the lead: leave the question that you were asked to a person.",
        arguments=NamedNote,
        properties={"note": NOTE},
    ),
}
