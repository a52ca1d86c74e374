"""Machines, runs, sessions and pull requests."""

from tests.everywhere.routes.lines import (
    CONTROL,
    MEMBERSHIP,
    OWNER,
    PERSON,
    REPORTER,
    SEE,
    SIGNED_IN,
    TRUST,
    WORKSPACE_ADMIN,
    WRITE,
    Route,
    api,
    page,
    tool,
)
from tests.sessions.transcripts.claude_rows import conversation, jsonl

ENTRIES = [{"kind": "message", "text": "Done."}]
USAGE = [{"key": "new", "input": 1, "cost_usd": 0.5}]
MACHINE = {"key": "new", "name": "laptop"}
ATTACH = {"harness": "codex", "session_key": "new", "idempotency_key": "new", "machine": MACHINE}
REMOTE = "git@example.com:acme/shop.git"
PULL = "/repos/{project}/pulls/{pull}"
REVIEW = {"verdict": "request_changes", "text": "Add a test."}
TRANSCRIPT = jsonl(conversation())

API = [
    api("POST", "/device/code", SEE, machine_name="laptop", remote=REMOTE),
    api("POST", "/device/token", SEE, device_code="{device_code}"),
    api("POST", "/connections", WRITE | CONTROL, machine_name="laptop", project="{repository}"),
    api("POST", "/token/revoke", SIGNED_IN),
    api("POST", "/repos/{project}/machines", WRITE | CONTROL, **MACHINE),
    api("POST", "/repos/{project}/runs/attach", WRITE | CONTROL, **ATTACH),
    api("GET", "/workspaces/{workspace}/runs", MEMBERSHIP),
    api("GET", "/repos/{project}/runs", SEE),
    api("POST", "/repos/{project}/runs", WRITE | CONTROL, kind="plan", prompt="Go", pull_request=9),
    api("GET", "/repos/{project}/sessions", SEE),
    api("POST", "/repos/{project}/sessions", WRITE, key="new", entries=ENTRIES, usage=USAGE),
    api(
        "POST",
        "/repos/{project}/sessions/batch",
        WRITE,
        sessions=[{"key": "new", "entries": ENTRIES}],
    ),
    api("GET", "/runs/{run}", SEE),
    api("GET", "/runs/{run}/steps", SEE),
    api("GET", "/runs/{run}/briefing", SEE),
    api("GET", "/runs/{run}/messages", SEE),
    api("POST", "/runs/{run}/messages", WRITE | CONTROL | TRUST, text="Use pnpm"),
    api("POST", "/runs/{run}/stop", WRITE | CONTROL),
    api("POST", "/runs/{run}/report", WRITE | CONTROL | REPORTER, steps=["Go"], entries=ENTRIES),
    api("GET", "/sessions/{session}", SEE),
    api("GET", "/sessions/{session}/entries", SEE),
    api("GET", "/sessions/{session}/export.json", SEE),
    api("GET", "/sessions/{session}/diagnostics", MEMBERSHIP),
    api("GET", PULL, SEE),
    api("PUT", PULL, WRITE | PERSON, makes_child=True, state="merged"),
    api("GET", f"{PULL}/reviews", SEE),
    api("POST", f"{PULL}/reviews", WRITE, makes_child=True, **REVIEW),
    api("POST", f"{PULL}/merge", WRITE | PERSON, makes_child=True, decision="Carts expire."),
]

TOOLS = [
    tool("record_session", WRITE, key="new", entries=ENTRIES),
    tool("get_session_status", SEE, inert=True),
]

PAGES = [
    page("GET", "/connect/{code}/", SIGNED_IN),
    page("POST", "/connect/{code}/", WRITE, approve=""),
    page("POST", "/connect/{code}/", SIGNED_IN, deny=""),
    page("GET", "/w/{workspace}/fleet/", MEMBERSHIP),
    page("GET", "/w/{workspace}/needs-you/", SIGNED_IN),
    page("GET", "/w/{workspace}/first-steps/", WORKSPACE_ADMIN),
    page("POST", "/w/{workspace}/first-steps/hide/", WORKSPACE_ADMIN),
    page("GET", "/w/{workspace}/machines/", MEMBERSHIP),
    page("POST", "/w/{workspace}/machines/{machine}/revoke/", WORKSPACE_ADMIN),  # a colleague's
    page("GET", "/p/{project}/", SEE),
    page("GET", "/p/{project}/sessions/", SEE),
    page("POST", "/p/{project}/sessions/upload/", WRITE, files=TRANSCRIPT),
    page("GET", "/runs/{run}/", SEE),
    page("POST", "/runs/{run}/stop/", WRITE),
    page("POST", "/runs/{run}/message/", WRITE | TRUST, text="Use pnpm"),
    page("GET", "/sessions/{session}/", SEE),
    page("POST", "/sessions/{session}/hide/", OWNER),
    page("POST", "/sessions/{session}/share/", OWNER),
    page("POST", "/sessions/{session}/release/", WRITE),
]

SOCKETS = [
    Route("SOCKET", "/live/{workspace}", MEMBERSHIP),
    Route("SOCKET", "/live/{project}", SEE),
]
