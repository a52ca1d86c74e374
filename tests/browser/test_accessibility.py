import json
import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.calls import API, WEB
from tests.connector_calls import attach
from tests.everywhere.routes import PAGES

LONG = "unbroken" * 40
NAME = LONG[:200]
VIOLATIONS = """runOnly => axe.run({resultTypes: ['violations'], ...runOnly && {runOnly}})
    .then(results => results.violations)"""
# Another scheme and width change colours, what scrolls and which labels show, but not the markup.
RULES_OF_A_SCREEN = [
    *("color-contrast", "link-in-text-block", "scrollable-region-focusable"),
    *("button-name", "link-name", "summary-name"),
]
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll('.scrolls:has(.stacks)')]
    .some(box => box.scrollWidth > box.clientWidth)"""
NOT_HTML = r"/healthz|/export\.|/notes/tree/|/graph/data/|^/$|^/w/{workspace}/$"
# These need a worker, a provider or notes, so they are left to the files that have those.
ELSEWHERE = r"/chat/|workflow|/executions/|/notes/|/join/|/login/|/two-factor/|/sso/|/password/set/"
BUDGET_AND_KEY = f"""
from django.utils import timezone
from workspaces.encryption import Secret
from workspaces.models import Workspace

acme, now = Workspace.objects.get(slug="acme"), timezone.now()
acme.budgets.create(run_usd=1_000, month_usd=200_000)
acme.provider_keys.create(
    provider="deepseek", name="{NAME[:100]}", secret=Secret.of("made-up"), problem="{LONG}",
    balances=[dict(currency="USD", left=5, limit=20)], read_at=now, tried_at=now,
)
"""
LONG_NAMES = f"""
from workspaces.models import Project, Workspace

for model in (Project, Workspace):
    model.objects.update(name="{NAME[:100]}")
"""
# Runs that have ended and a connection that has nothing due, so the server's worker stays idle.
WORKERS_PART = f"""
from django.utils import timezone
from agents.models import *
from workspaces.encryption import Secret
from workspaces.models import Agent, Project

long, name, head, now = "{LONG}", "{NAME}", "a" * 40, timezone.now()
web, api = (Project.objects.get(slug=slug) for slug in ("web", "api"))
agent, pull = Agent.objects.get(name="backend"), web.pull_requests.get(number=10)
task = web.tasks.get(key="WEB-1")
web.pull_requests.filter(pk=pull.pk).update(head=head, description=long, task=task)
Pipeline.objects.create(pull_request=pull, agent=agent)
Diff.objects.create(
    pull_request=pull, head=head, files=[dict(path=name, added=1, removed=1)],
    text=f"diff --git a/{{name}} b/{{name}}\\n@@ -1 +1 @@\\n-a\\n+{{long}}\\n",
)
plan, checks = task.runs.order_by("started_at")
task.runs.update(origin="managed", reason=long)
for run in (plan, checks):
    Job.objects.create(run=run, branch=name, commit=head, instructions=long, assignment=long)
plan.proposed_tasks.create(title=name, description=long)
AgentRequest.objects.create(asker=plan, run=checks, answer=long)
for code in (0, 1):
    checks.checks.create(command=long, exit_code=code, seconds=1, output=long)
Trial.objects.create(
    agent=agent, user=plan.user, started_at=now, ended_at=now, program=name, model=name,
    models_offered=[name], steers=True, reply=long,
)
GitHubConnection.objects.create(
    project=api, token=Secret.of("made-up"), webhook_secret=Secret.of("made-up"), repository=name,
    account_login=name[:100], web_url="/", last_error=long, last_error_at=now,
)
GitHubAccount.objects.create(workspace=api.workspace, github_id=1, login=name[:39], user=plan.user)
"""


def attached_run(server):
    for number in range(3):
        server.dev.remember(f"Rule {number} {LONG}", pinned=True)
    harnesses = {"codex": {"version": NAME}, "gemini": {}}
    machine = {"name": NAME, "platform": NAME, "harnesses": harnesses, "queued": 2, "dropped": 1}
    run = attach(server.laptop, harness="codex", machine=machine)
    run.report(
        prompt="Fix the cart",
        brief={"most_bytes": 1_000, "whole": True},
        gaps={"main": {"unknown rows": 2}},
        diagnostics={"worktree": LONG, "skills": [LONG, "review"]},
    )
    return run


def decision_pages(server, run):
    words = {"title": NAME, "context": LONG, "decision": f"Use `{LONG}`", "rationale": LONG}
    old, new = (
        server.dev.post(f"{WEB}/decisions", words | {"decision": text, "status": "accepted"})["id"]
        for text in (f"Once {LONG}", f"Now {LONG}")
    )
    server.dev.post(f"/decisions/{old}/settle", {"status": "superseded", "superseded_by": new})
    run.api.post(f"{WEB}/decisions", words)
    return [
        *("/w/acme/decisions/", "/p/acme/web/decisions/"),
        "/p/acme/web/decisions/new/",
        *(f"/decisions/{old}/", f"/decisions/{new}/", f"/decisions/{new}/edit/"),
    ]


def notebook_pages(server, run):
    for text in (LONG, f"# {NAME}\n\n| a | b |\n|-|-|\n| {LONG} | 2 |\n\n```\n{LONG}\n```"):
        server.dev.call("PUT", f"{WEB}/notebook", {"text": text})
    return [
        *(f"/p/acme/web/notebook/{name}" for name in ("", "edit/", "history/")),
        *(f"{run.session_path}/{name}/?seq=2" for name in ("remember", "add-to-notebook")),
    ]


def repository_pages(server):
    gone = f"scripts/{NAME}.sh"
    statement = {"origin": "instructions", "path": f"{NAME}.md", "line": 3, "evidence": LONG}
    reading = {
        "branch": NAME,
        "commit": "a" * 40,
        "committed_at": "2020-01-01T00:00Z",
        "statements": [statement | {"text": f"Deploy with `{gone}`"}],
        "skipped": [{"path": NAME, "line": 1, "reason": NAME}],
        "read_by": {"codex": [statement["path"]]},
        "paths": [statement["path"]],
        "former_paths": [gone],
        "surroundings": {"stack": [NAME], "owners": [f"@{NAME}"]},
    }
    assert server.dev.post(f"{WEB}/repository/sync", {"reading": reading})["flagged"] == 1
    context = {"environments": f"staging https://example.com/{LONG}"}
    server.dev.call("PUT", f"{API}/context", context)
    server.dev.call("PUT", f"{WEB}/context", context | {"stack": LONG, "uses": ["api"]})
    return ["/p/acme/web/memory/repository/", "/w/acme/context/", "/p/acme/web/context/"]


def review_pages(server, run):
    """A candidate like a kept memory, a correction, and a memory that was withdrawn from a run."""
    run.report(learned=[{"text": f"Use `npm` {LONG}", "evidence": LONG}])
    server.dev.post(f"{WEB}/pulls/7/reviews", {"verdict": "request_changes", "text": LONG})
    wrong = server.dev.remember(f"Wrong {LONG}", agent="backend", expires_at="2999-01-01T00:00Z")
    run.api.get(f"{WEB}/memory?q=wrong")
    note = f"/workspaces/acme/notes/Agents/backend/{NAME[:100]}"
    change = run.api.call("PUT", note, {"text": LONG}, expect=202)
    assert server.dev.post(f"/memories/{wrong['id']}/withdraw", {"reason": LONG})["corrected"]
    return [
        *(f"/memories/{wrong['id']}/", f"/memories/{wrong['id']}/edit/", "/w/acme/context/review/"),
        *(f"/p/acme/web/memory/{name}" for name in ("unused/", "set-aside/", "preview/?task=pnpm")),
        *("/w/acme/memory/unused/", "/w/acme/memory/set-aside/"),
        f"/w/acme/note-changes/{change['id']}/edit/",
    ]


def history_pages(server):
    edit = json.dumps({"file_path": f"{NAME}/{NAME}.py", "old_string": "a", "new_string": LONG})
    run = server.dev.start(prompt=f"Find the needle {LONG}", pull_request=8, private=False)
    server.dev.post(f"{run.session_path}/assign", {"user": "owner"})
    run.report(entries=[{"kind": "tool_call", "tool": "Edit", "text": edit}], status="done")
    server.dev.post(f"{run.session_path}/archive")
    return [
        *("/w/acme/history/", f"{run.session_path}/", f"{run.path}/"),
        *("/w/acme/search/", f"/w/acme/search/?q=needle+{LONG}&person=dev"),
        *(f"/p/acme/web/sessions/search/?q={words}" for words in ("needle", f"not{LONG}")),
        *(f"/p/acme/web/sessions/lookup/?q={clue}" for clue in (f"{NAME}.py", f"not{LONG}")),
    ]


def spend_pages(server):
    """The key is stored with its answer, since adding one would ask the provider."""
    server.command("shell", "-c", BUDGET_AND_KEY).check_returncode()
    quota = {"vendor": "claude", "windows": [{"minutes": 300, "used_percent": 28}]}
    run = server.laptop.start(prompt=f"Spend {LONG}", model=NAME, pull_request=9)
    run.report(usage=[{"key": "a", "input": 10**9, "cost_usd": 123_456.78}], quota=quota)
    return [
        *(f"/w/acme/usage/{query}" for query in ("?by=model", f"?model={NAME}&by=pull_request")),
        *("/w/acme/usage/keys/", "/w/acme/alerts/", f"{run.path}/"),
    ]


def managed_pages(server):
    owner, dev = server.api(server.tokens["owner"]), server.dev
    owner.patch("/workspaces/acme/agents/1", {"harness": "gemini", "model": NAME, "lead": True})
    owner.patch(f"{WEB}/run-settings", {"checks": [LONG]})
    for place, secret in (("/workspaces/acme", True), (WEB, False)):
        owner.call("PUT", f"{place}/variables/{NAME[:100]}", {"value": LONG, "secret": secret})
    dev.post(f"{WEB}/tasks", {"key": "WEB-1", "title": NAME, "description": LONG})
    dev.call("PUT", f"{WEB}/pulls/10", {"title": NAME, "branch": NAME, "state": "ready"})
    dev.post(f"{WEB}/pulls/10/reviews", {"verdict": "request_changes", "text": LONG})
    plan = dev.start(kind="plan", task="WEB-1", agent="backend")
    checks = dev.start(kind="checks", task="WEB-1", pull_request=10)
    for run in (plan, checks):
        run.report(status="done")
    server.command("shell", "-c", WORKERS_PART).check_returncode()
    in_web = ("tasks", "tasks/WEB-1", "new-task", "new-run", "pulls", "pulls/10", "github")
    return [
        *(f"/p/acme/web/{name}/" for name in (*in_web, "secrets", "secrets/2", "settings/runs")),
        *("/w/acme/ready/", "/w/acme/agents/1/", "/w/acme/secrets/", "/p/acme/api/github/"),
        *("/p/acme/web/tasks/WEB-1/edit/", "/w/acme/secrets/1/"),
        *(f"{plan.path}/", f"{checks.path}/"),
    ]


@pytest.fixture(scope="module")
def addresses(server):
    server.shell(LONG_NAMES)
    memory = server.dev.remember(f"Use `pnpm` {LONG}", pinned=True)
    run = server.laptop.start(
        prompt=f"Fix {LONG}", agent="backend", pull_request=7, model="homemade"
    )
    edit = json.dumps({"file_path": LONG, "old_string": "a", "new_string": LONG})
    run.report(
        steps=[LONG],
        usage=[{"key": "a", "input": 5}],
        learned=[{"text": "Tests need Redis"}],
        entries=[
            {"kind": "prompt", "text": LONG},
            {
                "kind": "message",
                "text": f"# Plan\n\n| a | b |\n|-|-|\n| {LONG} | 2 |\n\n```\n{LONG}\n```",
            },
            {"kind": "tool_call", "tool": "Edit", "text": edit},
            {"kind": "tool_result", "text": LONG, "is_error": True},
        ],
    )
    server.dev.post(f"{run.path}/messages", {"text": LONG})
    server.dev.post(f"{server.laptop.start().path}/stop")
    code = server.api().post("/device/code", {"machine_name": NAME, "remote": f"a.example:{LONG}"})
    knowledge = [*decision_pages(server, run), *notebook_pages(server, run)]
    knowledge += [*repository_pages(server), *review_pages(server, run)]
    attached = attached_run(server)
    return [
        *knowledge,
        *history_pages(server),
        *spend_pages(server),
        *managed_pages(server),
        *("/w/acme/settings/memory/", "/w/acme/settings/data/", "/w/acme/agents/1/delete/"),
        *("/p/acme/web/data/", "/p/acme/web/delete/", "/new-workspace/"),
        *("/w/acme/settings/", "/w/acme/new-project/", "/w/acme/first-steps/"),
        *(f"/accounts/{name}/" for name in ("security", "confirm", "password/change", "logout")),
        *("/accounts/signup/", "/accounts/inactive/", "/w/acme/search/all/?q=needle"),
        *("/w/acme/machines/", f"/connect/{code['user_code']}/"),
        *(f"{attached.path}/", f"{attached.session_path}/"),
        *(
            f"/w/acme/{name}/"
            for name in ("fleet", "needs-you", "memory", "people", "agents", "journal")
        ),
        *(
            f"/p/acme/web/{name}"
            for name in ("", "sessions/", "memory/", "memory/review/", "access/")
        ),
        *("/p/acme/api/", "/p/acme/web/settings/", "/accounts/tokens/", "/no-such-page"),
        *(f"{run.path}/", f"{run.session_path}/", f"/memories/{memory['id']}/"),
    ]


def problems_on(page, rules=None):
    page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
    if page.evaluate(TOO_WIDE):
        yield page.url, "too wide"
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    for found in page.evaluate(VIOLATIONS, rules):
        yield page.url, found["id"], found["nodes"][0]["html"]


def problems_on_each_screen(page):
    for scheme, width, rules in (("light", 1280, None), ("dark", 390, RULES_OF_A_SCREEN)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        yield from ((scheme, *problem) for problem in problems_on(page, rules))


def test_no_page_is_left_out(addresses):
    paths = {route.path for route in PAGES if route.method == "GET"}
    visited = [address.partition("?")[0] for address in addresses]

    def is_visited(path):
        pattern = re.sub(r"{\w+}", "[^/]+", path.replace("{project}", "acme/[^/]+"))
        return any(re.fullmatch(pattern, each) for each in visited)

    left_out = [path for path in paths if not is_visited(path)]
    assert [path for path in left_out if not re.search(f"{NOT_HTML}|{ELSEWHERE}", path)] == []


def test_pages_pass_axe_and_fit_the_screen(page, addresses):
    problems = []

    def note(line):
        if line.type in ("error", "warning") and "/no-such-page" not in line.location["url"]:
            problems.append((page.url, line.text))

    page.on("console", note)
    for address in addresses:
        assert page.goto(address).ok == (address != "/no-such-page"), address
        problems += problems_on_each_screen(page)

    page.goto("/p/acme/web/data/")
    page.get_by_role("checkbox", name="Memory (").check()
    with page.expect_navigation():  # to the question, which has no address of its own
        page.get_by_role("checkbox", name="Memory (").press("Enter")
    problems += problems_on_each_screen(page)

    assert problems == []


def test_a_refused_form_comes_into_view_below_a_long_list(page):
    page.set_viewport_size({"width": 390, "height": 400})
    page.goto("/w/acme/agents/")
    page.get_by_label("Name", exact=True).fill("backend")
    page.get_by_role("button", name="Add agent").click()

    expect(page.get_by_role("main").get_by_role("alert")).to_be_in_viewport()


def test_the_api_reference_draws_the_schema(page):
    page.goto("/api/v1/docs")

    # So long a list is drawn only as far as it is on the screen.
    page.get_by_placeholder("Filter by tag").fill("Runs")
    expect(page.get_by_text("Start a run", exact=True)).to_be_visible()
    assert list(problems_on(page, ["color-contrast", "html-has-lang"])) == []
