"""Switches, exports, clearing and deleting."""

from tests.everywhere.routes.lines import MEMBERSHIP, PERSON, SEE, WORKSPACE_ADMIN, api, page

ADMIN = WORKSPACE_ADMIN | PERSON
SWITCHES = {"memory_on": False, "memory_policy": "manual", "captures": ["chat"]}
ALL_PARTS = ["memory", "notebook", "notes", "chats", "runs", "summaries", "decisions", "tasks"]
CONFIRMED = {"as_of": "2999-01-01T00:00Z"}

API = [
    api("GET", "/workspaces/{workspace}/memory/export.json", MEMBERSHIP | PERSON),
    api("GET", "/workspaces/{workspace}/memory/export.md", MEMBERSHIP | PERSON),
    api("GET", "/repos/{project}/memory/export.json", PERSON),
    api("GET", "/repos/{project}/memory/export.md", PERSON),
    api("POST", "/workspaces/{workspace}/clear", ADMIN, parts=["memory"]),
    api("POST", "/repos/{project}/clear", ADMIN, parts=ALL_PARTS),
]

PAGES = [
    page("GET", "/w/{workspace}/settings/memory/", ADMIN),
    page("POST", "/w/{workspace}/settings/memory/", ADMIN, **SWITCHES),
    page("GET", "/w/{workspace}/memory/export.md", MEMBERSHIP),
    page("GET", "/p/{project}/memory/export.json", SEE),
    page("GET", "/w/{workspace}/settings/data/", ADMIN),
    page("POST", "/w/{workspace}/settings/data/", ADMIN, parts=["memory"], **CONFIRMED),
    page("GET", "/p/{project}/data/", ADMIN),
    page("POST", "/p/{project}/data/", ADMIN, inert=True, parts=ALL_PARTS),  # only asks
    page("POST", "/p/{project}/data/", ADMIN, parts=ALL_PARTS, **CONFIRMED),
    page("GET", "/p/{project}/delete/", ADMIN),
    page("POST", "/p/{project}/delete/", ADMIN, confirmation="{slug}"),
    page("GET", "/w/{workspace}/agents/{agent}/delete/", ADMIN),
    page("POST", "/w/{workspace}/agents/{agent}/delete/", ADMIN),
]
