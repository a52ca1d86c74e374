"""Every route, and what it needs. A new route takes one line, and every test then tries it."""

from tests.everywhere.routes import (
    agents,
    chat,
    data,
    history,
    knowledge,
    managed,
    memories,
    note_graph,
    note_pages,
    notes,
    spend,
    vaults,
    workflow_tools,
    workflows,
    workspaces,
)
from tests.everywhere.routes.lines import NEVER, SEE, api, page

API = agents.API + memories.API + knowledge.API + data.API + history.API + spend.API
API += managed.API + notes.API
API_REFERENCE = [api("GET", "/schema", SEE), api("GET", "/docs", SEE)]
TOOLS = memories.TOOLS + knowledge.TOOLS + agents.TOOLS + history.TOOLS + notes.TOOLS
TOOLS += workflow_tools.TOOLS
PAGES = workspaces.PAGES + agents.PAGES + memories.PAGES + knowledge.PAGES + data.PAGES
PAGES += history.PAGES + spend.PAGES + managed.PAGES + notes.PAGES + note_pages.PAGES
API, PAGES = API + vaults.API, PAGES + vaults.PAGES
PAGES += note_graph.PAGES
API, PAGES = API + chat.API, PAGES + chat.PAGES
API, PAGES = API + workflows.API, PAGES + workflows.PAGES
SOCKETS = agents.SOCKETS
SANDBOX_TOOLS, WEBHOOK = managed.SANDBOX_TOOLS, managed.WEBHOOK
METRICS = page("GET", "/metrics", NEVER)  # no role opens it: see tests/config/test_metrics.py

ROUTES = API + TOOLS + API_REFERENCE + PAGES

_NO_UUID = "00000000-0000-4000-8000-000000000000"
MISSING = {
    "workspace": "nowhere",
    **dict.fromkeys(["project", "repository"], "acme/nothing"),
    **dict.fromkeys(["link", "code", "device_code", "task", "variable", "workflow"], "unknown"),
    **dict.fromkeys(["note", "notebook", "folder"], "Unknown"),
    **dict.fromkeys(["run", "session", "memory", "decision", "change", "execution"], _NO_UUID),
    **dict.fromkeys(["token", "invitation", "machine", "connection", "permission"], _NO_UUID),
    **dict.fromkeys(["member", "agent", "grant", "user", "pull", "seq"], 2_000_000_000),
    **dict.fromkeys(["key", "alert", "secret", "account", "proposal"], 2_000_000_000),
}


def route_at(line):
    return next(route for route in ROUTES if str(route) == line)
