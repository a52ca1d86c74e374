"""Managed runs: tasks, pull requests and plans, what runs are set up with, and GitHub."""

from tests.everywhere.routes.lines import (
    CONTROL,
    MEMBERSHIP,
    NEVER,
    PERSON,
    PROJECT_ADMIN,
    SEE,
    SIGNED_IN,
    WORKSPACE_ADMIN,
    WRITE,
    api,
    page,
    sandbox_tool,
)
from tests.github import TOKEN

HEAD = "a1" * 20
STARTS, ADMINISTERS = WRITE | CONTROL, WORKSPACE_ADMIN | PERSON
SETS_COMMANDS = PROJECT_ADMIN | MEMBERSHIP | PERSON  # they run with the workspace's secrets

TASK, PULL = "{project}/tasks/{task}", "{project}/pulls/{pull}"
AGENT, GITHUB = "{workspace}/agents/{agent}", "{project}/github"
WORDS = {"title": "Round totals", "description": "To the cent."}
ONCE = {"agent": "", "idempotency_key": "new"}
VALUE = {"value": "a-new-value", "is_secret": True}
COMMANDS = {"base": "main", "setup": "make", "reviewer": "", "most_revisions": 1}
LINK = {"login": "rita", "user": "{colleague}"}


def _variables(endpoint, address):
    one = f"{endpoint}/variables/{{variable}}"
    return [
        api("GET", f"{endpoint}/variables", ADMINISTERS),
        api("PUT", one, ADMINISTERS, makes_child=True, value="a-new-value"),
        api("DELETE", one, ADMINISTERS),
        page("GET", f"{address}/secrets/", ADMINISTERS),
        page("POST", f"{address}/secrets/", ADMINISTERS, name="NEW", **VALUE),
        page("GET", f"{address}/secrets/{{secret}}/", ADMINISTERS),
        page("POST", f"{address}/secrets/{{secret}}/", ADMINISTERS, **VALUE),
        page("POST", f"{address}/secrets/{{secret}}/delete/", ADMINISTERS),
    ]


_ROUTES = [
    # Runs
    api("POST", "/repos/{project}/runs", STARTS, managed=True, kind="implement", prompt="Go"),
    api("GET", "/runs/{run}/prompt", SEE),
    api("GET", "/runs/{run}/plan", SEE),
    api("POST", "/runs/{run}/plan", WRITE | PERSON, accept=True),
    page("POST", "/runs/{run}/plan/", WRITE, verdict="accept", proposals="{proposal}", agent=""),
    page("GET", "/p/{project}/new-run/", WRITE),
    page("POST", "/p/{project}/new-run/", WRITE, kind="plan", prompt="Go", **ONCE),
    # Tasks
    api("GET", "/repos/{project}/tasks", SEE),
    api("POST", "/repos/{project}/tasks", STARTS, **WORDS),
    api("GET", f"/repos/{TASK}", SEE),
    api("PATCH", f"/repos/{TASK}", WRITE | PERSON, **WORDS),
    api("POST", f"/repos/{TASK}/assign", STARTS, prompt="Go"),
    page("GET", "/p/{project}/tasks/", SEE),
    page("GET", "/p/{project}/new-task/", WRITE),
    page("POST", "/p/{project}/new-task/", WRITE, key="NEW-1", **WORDS, **ONCE),
    page("GET", f"/p/{TASK}/", SEE),
    page("GET", f"/p/{TASK}/edit/", WRITE),
    page("POST", f"/p/{TASK}/edit/", WRITE, **WORDS),
    page("POST", f"/p/{TASK}/state/", WRITE, state="done"),
    page("POST", f"/p/{TASK}/assign/", WRITE, prompt="Go", **ONCE),
    # Pull requests
    api("GET", "/repos/{project}/pulls", SEE),
    api("GET", f"/repos/{PULL}/diff", SEE),
    api("GET", f"/repos/{PULL}/checks", SEE),
    api("POST", f"/repos/{PULL}/approve", WRITE | PERSON, commit=HEAD),
    api("POST", f"/repos/{PULL}/close", WRITE | PERSON),
    page("GET", "/w/{workspace}/ready/", SIGNED_IN),
    page("GET", "/p/{project}/pulls/", SEE),
    page("GET", f"/p/{PULL}/", SEE),
    page("POST", f"/p/{PULL}/review/", WRITE, verdict="request_changes", text="Add a test."),
    page("POST", f"/p/{PULL}/approve/", WRITE, commit=HEAD),
    page("POST", f"/p/{PULL}/start/", WRITE, kind="checks"),
    page("POST", f"/p/{PULL}/close/", WRITE),
    # Agents, their secrets and a project's commands
    api("GET", "/workspaces/{workspace}/agents", MEMBERSHIP),
    api("POST", "/workspaces/{workspace}/agents", ADMINISTERS, name="tester"),
    api("GET", f"/workspaces/{AGENT}", MEMBERSHIP),
    api("PATCH", f"/workspaces/{AGENT}", ADMINISTERS, role="qa"),
    api("GET", f"/workspaces/{AGENT}/test", ADMINISTERS),
    api("POST", f"/workspaces/{AGENT}/test", ADMINISTERS, project="web"),
    page("POST", f"/w/{AGENT}/test/", ADMINISTERS, project="web"),
    *_variables("/workspaces/{workspace}", "/w/{workspace}"),
    *_variables("/repos/{project}", "/p/{project}"),
    api("GET", "/repos/{project}/run-settings", WRITE),
    api("PATCH", "/repos/{project}/run-settings", SETS_COMMANDS, checks=["make"], **COMMANDS),
    page("GET", "/p/{project}/settings/runs/", SETS_COMMANDS),
    page("POST", "/p/{project}/settings/runs/", SETS_COMMANDS, checks="make", **COMMANDS),
    # GitHub
    api("GET", f"/repos/{GITHUB}", ADMINISTERS),
    api("PUT", f"/repos/{GITHUB}", ADMINISTERS, token=TOKEN),
    api("DELETE", f"/repos/{GITHUB}", ADMINISTERS),
    api("POST", f"/repos/{GITHUB}/secret", ADMINISTERS),
    api("POST", f"/repos/{GITHUB}/sync", ADMINISTERS),
    api("GET", f"/repos/{GITHUB}/accounts", ADMINISTERS),
    api("POST", f"/repos/{GITHUB}/accounts", ADMINISTERS, **LINK),
    api("DELETE", f"/repos/{GITHUB}/accounts/{{account}}", ADMINISTERS),
    page("GET", f"/p/{GITHUB}/", ADMINISTERS),
    page("POST", f"/p/{GITHUB}/", ADMINISTERS, token=TOKEN),
    page("POST", f"/p/{GITHUB}/secret/", ADMINISTERS),
    page("POST", f"/p/{GITHUB}/sync/", ADMINISTERS),
    page("POST", f"/p/{GITHUB}/disconnect/", ADMINISTERS),
    page("POST", f"/p/{GITHUB}/accounts/", ADMINISTERS, **LINK),
    page("POST", f"/p/{GITHUB}/accounts/{{account}}/unlink/", ADMINISTERS),
]
API = [route for route in _ROUTES if route.is_api]
PAGES = [route for route in _ROUTES if not route.is_api]

# No caller of the walk has these: the one takes a signature, and the others a sandbox's token.
WEBHOOK = api("POST", "/github/webhooks/{connection}", NEVER)
SANDBOX_TOOLS = [
    sandbox_tool("submit_review", "review", verdict="request_changes", text="Add a test."),
    sandbox_tool("propose_tasks", "plan", tasks=[WORDS]),
    sandbox_tool("ask_question", "implement", text="Which host?"),
    sandbox_tool("ask_agent", "implement", agent="acme-agent", text="Which port?"),
    sandbox_tool("hand_off", "implement", agent="acme-agent", text="Write the docs."),
    sandbox_tool("answer_request", "answer", text="Port 80.", note="Ports"),
    sandbox_tool("pass_to_person", "answer", note="Ports"),
]
