"""What a briefing says of workflows. It holds nobody's words, so it needs no review."""

from sessions.models import Session
from workspaces.models import Project

GUIDANCE = (
    "This project has workflows: jobs of several steps that its team has written down, and that "
    "run unattended. The tool list_workflows of the `watchkeep` MCP server says what each does, "
    "and start_workflow starts one. Start one only when you are asked to, or when your task is "
    "plainly what it is for. It works on a fresh clone, so it does not see your changes, and you "
    "do not wait for it."
)


def guidance_in(project: Project) -> str:
    return GUIDANCE if project.workflows.exists() else ""


def guidance_for(session: Session) -> str:
    return "" if session.workflow else guidance_in(session.project)
