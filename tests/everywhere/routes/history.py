"""Sessions as a record: who takes part, finding, exporting, archiving and deleting."""

from dataclasses import replace

from tests.everywhere.routes.lines import (
    MANAGER,
    OWNER,
    PERSON,
    SEE,
    SIGNED_IN,
    WORKSPACE_ADMIN,
    WRITE,
    api,
    page,
    tool,
)

# Every session of the world has these, so that a search meets what it must hide.
WORD, FILE, COMMIT = "needle", "src/cart.py", "c0ffee1"

API = [
    api("GET", "/workspaces/{workspace}/sessions", SEE),
    api("GET", "/workspaces/{workspace}/sessions?archived=true", SEE),
    api("GET", "/workspaces/{workspace}/sessions?archived=true&member=member", MANAGER),
    api("GET", "/repos/{project}/sessions?archived=true", SEE),
    api("GET", f"/workspaces/{{workspace}}/sessions/search?q={WORD}&limit=50", SEE),
    api("GET", f"/repos/{{project}}/sessions/search?q={WORD}&limit=50", SEE),
    api("GET", f"/repos/{{project}}/sessions/lookup?path={FILE}&commit={COMMIT}", SEE),
    api("GET", "/sessions/{session}/export.md", SEE),
    api("GET", "/sessions/{session}/participants", SEE),
    api("POST", "/sessions/{session}/participants", WRITE | PERSON, user="{colleague}"),
    api("POST", "/sessions/{session}/leave", OWNER | PERSON, user="{colleague}"),  # not oneself
    api("POST", "/sessions/{session}/assign", WRITE | PERSON, user="{colleague}"),
    api("POST", "/sessions/{session}/archive", WRITE | PERSON),
    api("POST", "/sessions/{session}/restore", WRITE | PERSON),
    replace(api("DELETE", "/sessions/{session}", WORKSPACE_ADMIN | PERSON), takes_hidden=True),
]

TOOLS = [
    tool("recall_sessions", SEE, inert=True, query=WORD, limit=20),
    tool("recall_session_excerpt", SEE, inert=True, session="{session}", seq=1),
]

PAGES = [
    page("GET", "/w/{workspace}/history/", SIGNED_IN),
    page("GET", "/w/{workspace}/history/?member=member", MANAGER),
    page("GET", f"/w/{{workspace}}/search/?q={WORD}", SIGNED_IN),
    page("GET", f"/w/{{workspace}}/search/all/?q={WORD}", SEE),
    page("GET", f"/w/{{workspace}}/search/?q={WORD}&person=acme-colleague", MANAGER),
    page("GET", f"/p/{{project}}/sessions/search/?q={WORD}", SEE),
    page("GET", f"/p/{{project}}/sessions/lookup/?q={FILE}", SEE),
    page("GET", "/sessions/{session}/export.md?brief=true", SEE),
    page("POST", "/sessions/{session}/join/", WRITE, username="{colleague}"),
    page("POST", "/sessions/{session}/leave/", OWNER, username="{colleague}"),
    page("POST", "/sessions/{session}/assign/", WRITE, username="{colleague}"),
    page("POST", "/sessions/{session}/archive/", WRITE),
    page("POST", "/sessions/{session}/restore/", WRITE),
    replace(page("POST", "/sessions/{session}/delete/", WORKSPACE_ADMIN), takes_hidden=True),
]
