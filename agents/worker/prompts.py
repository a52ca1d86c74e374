"""What an agent is told after its briefing. Others' words are quoted, line by line."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from agents.checkouts import Checkout
from agents.models import Check, Message, Run, RunSettings, Status
from sessions.models import PullRequest, Review, ReviewVerdict, RunKind

UNATTENDED = "Nobody is at the keyboard, so decide for yourself and say what you assumed."
READ_ONLY = "Changes that you make to the files are thrown away."
OUTPUT_CHARS = 6_000  # of each failed check, from its end
MOST_REVIEWS = 10


def instructions(run: Run) -> str:
    agent = run.agent
    if agent is None:
        return ""
    who = f"You are the agent {agent}" + (f", in the role {agent.role}." if agent.role else ".")
    return _joined("# Who you are", who, agent.instructions)


def implement(run: Run, checkout: Checkout, *, rules: RunSettings) -> str:
    asker = run.request.asker if hasattr(run, "request") else None
    if asker:
        origin = f"The agent {asker.agent} has handed you this part of its work."
        task = _joined(_quoted(run.prompt), "Its own task was:", _quoted(asker.prompt))
    else:
        origin, task = f"Implement what {run.user} asks for.", run.prompt
    return _joined(
        "# Your assignment",
        f"{origin} {UNATTENDED}",
        _how_to_change(run, checkout, rules=rules),
        "End with a short account of what you changed and why. It describes the pull request.",
        f"## The task {run.task or ''}".rstrip(),
        task,
    )


def revise(run: Run, pull: PullRequest, checkout: Checkout, *, rules: RunSettings) -> str:
    return _joined(
        "# Your assignment",
        f"Revise pull request {pull}: mend what its checks and reviewers found. Do not weaken a "
        f"check to pass it. Where you disagree with a reviewer, say why. {UNATTENDED}",
        _how_to_change(run, checkout, rules=rules),
        *_purpose(run, pull),
        *_failed_checks(pull),
        *_open_reviews(pull),
        "## The request",
        run.prompt,
    )


def update(run: Run, checkout: Checkout, *, conflicts: Sequence[str]) -> str:
    return _joined(
        "# Your assignment",
        f"A merge of {checkout.base} into {checkout.branch} is under way in this clone, and has "
        "conflicts. Resolve them so that the intent of both sides is kept, remove every conflict "
        f"marker, and commit. Change nothing else, and do not push. {UNATTENDED}",
        "## The files with conflicts",
        _quoted("\n".join(conflicts)),
        "## The request",
        run.prompt,
    )


def review(run: Run, pull: PullRequest, checkout: Checkout) -> str:
    return _joined(
        "# Your assignment",
        f"Review pull request {pull}. This clone is on its branch, and `git diff "
        f"origin/{checkout.base}...HEAD` shows its changes. Judge whether they do what was asked, "
        f"correctly and safely. {READ_ONLY}",
        "Then call the tool `submit_review` of the `watchkeep` MCP server, once. Request changes "
        "only for what must change before merging, and say where and why.",
        *_purpose(run, pull),
        *_reviews(pull.reviews.all(), heading="## Earlier reviews"),
        "## The request",
        run.prompt,
    )


def plan(run: Run) -> str:
    return _joined(
        "# Your assignment",
        "Split this goal into tasks, each of which one agent can finish in one pull request, with "
        f"no knowledge but its text. Read the code first, if there is any. {READ_ONLY}",
        "Then call the tool `propose_tasks` of the `watchkeep` MCP server with the whole plan, in "
        f"order. A person accepts or declines each task. {UNATTENDED}",
        "## The goal",
        run.prompt,
    )


def answer(run: Run, *, asker: Run | None) -> str:
    if asker is None:
        return _joined("# Your assignment", f"Answer {run.user}. {READ_ONLY}", run.prompt)
    return _joined(
        "# Your assignment",
        f"The agent {asker.agent} has a question, and waits for you. Give your answer to the tool "
        f"`answer_request` of the `watchkeep` MCP server. If you do not know, say so. {READ_ONLY}",
        "## The question",
        _quoted(run.prompt),
        "## What it is working on",
        _quoted(asker.prompt),
    )


def question(run: Run, *, asker: Run) -> str:
    return _joined(
        "# Your assignment",
        f"You are the lead, and the agent {asker.agent} waits for you to settle a question. Look "
        f"in the notes, in memory and in the code. {READ_ONLY}",
        "If you can tell, call the tool `answer_request` of the `watchkeep` MCP server, and name "
        "the note in which the answer belongs. Do not guess at what only a person can decide: "
        "call `pass_to_person` instead.",
        "## The question",
        _quoted(run.prompt),
        "## What it is working on",
        _quoted(asker.prompt),
    )


def node(run: Run) -> str:
    return _joined(
        "# Your assignment",
        f"This is one step of a workflow that {run.user} started. {UNATTENDED} {READ_ONLY}",
        "Your last message is the step's output. Later steps and the team's memory may get it as "
        "it stands, so put the whole result there, and nothing else.",
        "## The step",
        run.prompt,
    )


def chat(run: Run, checkout: Checkout | None, *, history: Sequence[str], lost_changes: bool) -> str:
    place = f"a clone of the repository, on the branch {checkout.branch}" if checkout else "empty"
    starter = str(run.user) if run.started_by_person else f"{run.user}'s agent"
    return _joined(
        "# This conversation",
        f"You are talking with people of the project {run.project.slug}, who read your replies as "
        f"Markdown. Your folder began as {place}. Nothing that you change in it is pushed: code "
        "that is to be merged needs a task.",
        "Your earlier changes to the files no longer apply, and are gone." if lost_changes else "",
        "## Earlier in this session, which nobody has reviewed" if history else "",
        _quoted("\n".join(history)),
        f"A message in Watchkeep, from {starter}:\n{_quoted(run.prompt)}" if run.prompt else "",
    )


def failed_setup(result: Check) -> str:
    return _joined("## The project's setup script failed in this clone", _output(result))


def reminder(*, what: str, tool: str) -> str:
    return f"Watchkeep has no {what} from you yet. Call the tool `{tool}` of its MCP server now."


def sender(message: Message) -> str:
    return f"{message.sender}'s agent" if message.by_agent else str(message.sender)


def message(message: Message) -> str:
    return f"A message in Watchkeep, from {sender(message)}:\n{_quoted(str(message))}"


def _how_to_change(run: Run, checkout: Checkout, *, rules: RunSettings) -> str:
    lines = [
        f"This is a fresh clone, on the branch {checkout.branch}, which is to be merged into "
        f"{checkout.base}. Commit your work here. You cannot push: Watchkeep does, when your turn "
        "ends, and it commits whatever else is left in the folder and is not ignored."
    ]
    if run.kind != RunKind.ANSWER:
        lines.append("For what you cannot find out or decide, there is the tool `ask_question`.")
    if rules.checks:
        lines += ["These checks must pass:", _quoted("\n".join(rules.checks))]
    fellows = run.project.workspace.agents.startable().exclude(pk=run.agent_id or 0)
    if run.kind != RunKind.ANSWER and fellows:
        names = ", ".join(f"{one} ({one.role})" if one.role else one.name for one in fellows)
        lines.append(f"The tools `ask_agent` and `hand_off` reach your fellow agents: {names}.")
    return "\n".join(lines)


def _purpose(run: Run, pull: PullRequest) -> Iterator[str]:
    first = run.session.runs.filter(kind=RunKind.IMPLEMENT).order_by("started_at").first()
    task = run.task and _joined(run.task.title, run.task.description)
    yield "## What the pull request is for"
    yield _quoted((first and first.prompt) or task or pull.title)
    if pull.description:
        yield from ("## What its author said of it", _quoted(pull.description))


def _failed_checks(pull: PullRequest) -> Iterator[str]:
    ran = pull.runs.filter(checks__isnull=False, job__commit=pull.head, session__private=False)
    if latest := ran.order_by("ended_at").last():
        for check in latest.checks.exclude(exit_code=0):
            yield from ("## A check that failed", _output(check))


def _open_reviews(pull: PullRequest) -> Iterator[str]:
    """Those since the last revision that was finished began."""
    revisions = pull.runs.managed().filter(kind=RunKind.REVISE, status=Status.DONE)
    reviews = pull.reviews.exclude(verdict=ReviewVerdict.APPROVE)
    if last := revisions.order_by("started_at").last():
        reviews = reviews.filter(created_at__gt=last.started_at)
    yield from _reviews(reviews, heading="## What reviewers said")


def _reviews(reviews: QuerySet[Review], *, heading: str) -> Iterator[str]:
    if said := list(reviews.exclude(text="").select_related("user"))[-MOST_REVIEWS:]:
        yield heading
    for review in said:
        who = "An agent" if review.by_agent else review.author
        yield f"{who} ({review.get_verdict_display().lower()}):\n{_quoted(review.text)}"


def _output(check: Check) -> str:
    told = f"$ {check.command}\n{check.output[-OUTPUT_CHARS:]}"
    return f"It exited with status {check.exit_code}:\n{_quoted(told)}"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
