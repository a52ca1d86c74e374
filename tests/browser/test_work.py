"""Tasks and pull requests in a browser. Their runs are rows that no worker would take."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import LONG, NAME, problems_on
from tests.calls import WEB

PULL = "/p/acme/web/pulls/7/"
AS_A_WORKER_LEFT_IT = f"""
from agents.models import Diff, Job, Pipeline, Run
from sessions.models import PullRequest

pull = PullRequest.objects.get(number=7)
pull.title, pull.branch, pull.base, pull.head = "{NAME}", "{NAME}", "main", "a" * 40
pull.save()
Pipeline.objects.create(pull_request=pull)
text = "diff --git a/{NAME} b/{NAME}\\n@@ -7,2 +9,2 @@\\n-old\\n+{LONG}\\n same\\n"
files = [dict(path="{NAME}", added=1, removed=1)]
Diff.objects.create(pull_request=pull, head=pull.head, text=text, files=files)

Run.objects.exclude(kind="review").update(origin="managed", reason="{LONG}")
for run in Run.objects.managed():
    Job.objects.create(run=run, branch=pull.branch, commit=pull.head, assignment="{LONG}")
Run.objects.get(kind="checks").checks.create(command="{LONG}", exit_code=1, seconds=2)
Run.objects.get(kind="plan").proposed_tasks.create(title="{NAME}", description="{LONG}")
"""


@pytest.fixture(scope="module")
def runs(server):
    server.dev.post(f"{WEB}/tasks", {"title": NAME, "description": LONG})
    made = {"plan": server.dev.start(kind="plan")}
    for kind in ("checks", "review"):
        made[kind] = server.dev.start(kind=kind, pull_request=7, task="WEB-1", agent="backend")
    for kind in ("plan", "checks"):
        made[kind].report(status="done")
    made["review"].report(steps=[LONG])
    server.command("shell", "-c", AS_A_WORKER_LEFT_IT).check_returncode()
    return made


def test_the_pages_pass_axe_and_fit_a_phone(page, runs):
    page.set_viewport_size({"width": 390, "height": 800})
    problems = []
    for address in (
        "/p/acme/web/tasks/",
        "/p/acme/web/tasks/WEB-1/",
        PULL,
        f"{runs['plan'].path}/",
    ):
        assert page.goto(address).ok
        problems += problems_on(page)
    assert problems == []


def test_a_live_page_keeps_its_diff_and_a_half_typed_review(page, server, runs):
    page.goto(PULL)
    page.get_by_label("Your review").fill("Half a thought")
    numbers = [line.get_attribute("data-numbers") for line in page.locator("[data-numbers]").all()]
    assert numbers == ["    7      ", "          9", "    8    10"]
    page.locator("#diff summary").click()

    runs["review"].report(steps=["Reading cart.py"])
    expect(page.locator("#panel")).to_contain_text("Reading cart.py")
    server.dev.call("PUT", f"{WEB}/pulls/7", {"base": "release"})
    expect(page.get_by_role("link", name="Show the new diff")).to_be_visible()

    expect(page.get_by_role("button", name="Approve and merge")).to_have_count(0)
    expect(page.get_by_label("Your review")).to_have_value("Half a thought")
    expect(page.locator("#diff details")).not_to_have_attribute("open", "")


def test_declining_a_plan_asks_first(page, runs):
    page.goto(f"{runs['plan'].path}/")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Decline selected").click()
    page.get_by_role("button", name="Accept selected").click()
    expect(page.get_by_role("link", name="WEB-2")).to_be_visible()
