"""What is known of where and how a session runs. For members: it names models."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from agents.models import Run
from billing.models import Usage
from sessions.models import Session
from workspaces.templatetags.display import rounded

MOST_REQUESTS_READ = 2_000

# What a connector may tell, in the order shown.
PLACE = {"machine": "Runs on", "platform": "Platform", "worktree": "Worktree", "branch": "Branch"}
SETUP = {"provider": "Provider", "base_url": "Base URL", "mode": "Mode"}
LOADED = {
    "agents_md": "AGENTS.md layers",
    "path_rules": "Path rules",
    "memory_files": "Memory files",
    "hooks": "Hooks",
    "plugins": "Plugins",
    "skills": "Skills",
    "mcp_servers": "MCP servers",
}
TEXTS = (*PLACE, *SETUP, "harness_version")
COUNTS = ("context_used", "context_window")


@dataclass(frozen=True)
class Fact:
    name: str
    label: str
    value: str | list[str] | None  # None is unknown

    def __str__(self) -> str:
        if isinstance(self.value, list):
            return ", ".join(self.value) or "none"
        return self.value or "unknown"


def diagnostics_of(session: Session) -> list[Fact]:
    told, run = session.diagnostics, session.runs.order_by("started_at").last()
    models = _models_in_order(session) or ([run.model] if run and run.model else [])

    def facts(labels: dict[str, str]) -> list[Fact]:
        return [Fact(name, label, told.get(name)) for name, label in labels.items()]

    return [
        *facts(PLACE),
        Fact(
            "harness",
            "Harness",
            f"{session.harness_name} {told.get('harness_version', '')}".strip(),
        ),
        Fact("model", "Model", models[-1] if models else None),
        Fact("model_changes", "Changes of model", _changes(models)),
        *facts(SETUP),
        Fact("request_in_flight", "Model request in flight", _in_flight(run)),
        Fact("context", "Context window used", context_use(told)),
        *facts(LOADED),
    ]


def _models_in_order(session: Session) -> list[str]:
    """Subagents' requests are among them, since the ledger does not tell whose a request was."""
    usage = Usage.objects.filter(session_id=session.pk).exclude(model="").order_by("-at", "-pk")
    latest = usage.values_list("model", flat=True)[:MOST_REQUESTS_READ]
    return [model for model, _ in groupby(latest)][::-1]


def _changes(models: list[str]) -> list[str] | None:
    return [f"{old} → {new}" for old, new in pairwise(models)][-10:] if models else None


def _in_flight(run: Run | None) -> str | None:
    if run and (run.waiting or not run.is_under_way) and not run.lost:
        return "no"
    if run is None or run.in_request is None or run.lost or run.is_silent:
        return None
    return "yes" if run.in_request else "no"


def context_use(told: dict[str, int]) -> str | None:
    used, window = told.get("context_used"), told.get("context_window")
    if used is None:
        return None
    if not window:
        return f"{rounded(used)} tokens, of an unknown size"
    return f"{rounded(used)} of {rounded(window)} tokens ({used / window:.0%})"
