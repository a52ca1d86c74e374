"""Tells someone, once, why their command or review started nothing."""

from agents.github.commenting.markers import find_marked, marker
from agents.github.rest.client import Client
from workspaces.errors import Refusal

# A refusal's own message may name budgets, agents or the server, and the repository may be public.
REASONS = {
    "under_way": "That work is already under way.",
    "finished": "The pull request is no longer open.",
    "no_branch": "Its branch is a fork's, or the default one.",
    "unknown_agent": "There is no agent of that name.",
    "no_agent": "Name the agent, after the command.",
}


def answer(github: Client, *, number: int, to: str, text: str) -> None:
    mark = marker(github.connection, f"answer to {to}")
    if not find_marked(github, number=number, mark=mark):
        github.call("POST", f"issues/{number}/comments", {"body": f"{mark}\n{text}"})


def public_reason(refusal: Refusal) -> str:
    return REASONS.get(refusal.code, "Start it in Watchkeep to see why.")
