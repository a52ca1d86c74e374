from django import template

from sessions.models import Session
from workspaces.models import Agent

register = template.Library()


@register.simple_tag
def agents_to_resume_with(session: Session) -> list[Agent]:
    """Only its last agent, where that one can still be started."""
    startable = list(session.project.workspace.agents.startable().order_by("-is_lead", "name"))
    named = session.runs.exclude(agent=None).order_by("started_at")
    last = named.values_list("agent", flat=True).last()
    return [agent for agent in startable if agent.pk == last] or startable
