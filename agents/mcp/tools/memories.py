"""The tools for short statements."""

from django.conf import settings

from agents.mcp.tools.fitting import how_many_fit, left_out
from agents.mcp.tools.shape import Caller, Tool, integer, string
from memory import switches
from memory.actions.recall import note_recalled, searchable
from memory.actions.remember import remember as remember_statement
from memory.api.serializers import SCOPES, StatementSerializer
from memory.briefings.text import OPENING, memory_line
from memory.models import Kind
from memory.recall.searching import search
from workspaces.api.fields import Body, Count, Text


def remember(
    caller: Caller,
    *,
    text: str,
    kind: str,
    scope: str = "project",
    evidence: str = "",
    for_itself: bool = False,
) -> str:
    added = remember_statement(
        actor=caller.actor,
        workspace=caller.project.workspace,
        project=caller.project if scope == "project" else None,
        text=text,
        kind=kind,
        for_itself=for_itself,
        run=caller.from_run,
        cited=caller.citation(evidence),
    )
    memory = added.memory
    if not added.is_visible:
        return f"Noted (id {memory.pk}). It waits for a person's review before any run is told it."
    if memory.kept_by:
        return f"This is in memory (id {memory.pk}), because {memory.get_kept_by_display()}."
    return f"This is already in memory (id {memory.pk})."


def recall(caller: Caller, *, query: str, limit: int) -> str:
    workspace, run = caller.project.workspace, caller.from_run
    switches.require_on(workspace, run.agent if run else None)
    memories = searchable(caller.actor, workspace, run=run).reaching(caller.project)
    found = search(memories, query=query)[:limit]
    if not found:
        return "Nothing in memory matches. Other words, or an exact name or path, may."
    shown = found[: how_many_fit(map(memory_line, found), beside=[OPENING])]
    note_recalled(actor=caller.actor, workspace=workspace, memories=shown, searched=True, run=run)
    return "\n".join([OPENING, "", *map(memory_line, shown), *left_out(len(found) - len(shown))])


class RecallArguments(Body):
    query = Text()
    limit = Count(min_value=1, max_value=50, default=8)


TOOLS = {
    "remember": Tool(
        act=remember,
        description="Suggest one lasting statement for the team's memory. Use it when you find "
        "something that the next agent would need and cannot read in the code: a convention, a "
        "gotcha, a constraint, an approach that failed. Not for progress on this task, for what "
        "your briefing said, or for secrets. The reply says if it waits for a person's review.",
        arguments=StatementSerializer,
        required=("text",),
        properties={
            "text": string(
                f"It must stand alone, in {settings.LIMITS.memory_chars} characters at most."
            ),
            "kind": string("Default: fact.", enum=Kind.values),
            "scope": string(
                "Default: project. Workspace is for what holds in every repository.", enum=SCOPES
            ),
            "evidence": string("For the reviewer: the error, file or command that showed it."),
            "for_itself": {
                "type": "boolean",
                "description": "True for what only you need. Default: for all agents.",
            },
        },
    ),
    "recall": Tool(
        act=recall,
        description="Search the team's memory of this project. Use it before you work in an "
        "unfamiliar area, choose a tool or a convention, or debug something that others may have "
        "met. Ask in plain words, or by an exact name, path or command.",
        arguments=RecallArguments,
        required=("query",),
        reads_only=True,
        properties={
            "query": string("A question, or words to search for."),
            "limit": integer("Default: 8.", minimum=1, maximum=50),
        },
    ),
}
