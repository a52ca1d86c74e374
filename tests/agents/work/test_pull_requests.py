from agents.models import Check, Job, Pipeline, Run, RunSettings
from sessions.models import PullRequest
from tests.agents.work.conftest import HEAD, PAGES, advance, hold, keep_diff, queue
from tests.cast import WEB
from workspaces.models import Agent

PAGE, PATH, NEWER = f"{PAGES}/pulls/7/", f"{WEB}/pulls/7", "b2" * 20
DIFF = "diff --git a/cart.py b/cart.py\n@@ -1 +1 @@\n-total = 1\n+total = '<b>'\n"


def press(person, button, **form):
    return person.pages.post(f"{PAGE}{button}/", form, follow=True)


def failed_checks(team):
    RunSettings.objects.create(project=team.web, checks=["make test"])
    run = advance(queue(team, "checks", pull_request=7), "failed")
    Job.objects.filter(run=run).update(commit=HEAD)
    Check.objects.create(run=run, command="make test", exit_code=2, seconds=1, output="1 != 2")
    return run


def test_the_diff_is_drawn_once_and_a_refresh_says_when_it_is_overtaken(team, pull):
    keep_diff(pull, DIFF, ["cart.py", "later.py"], is_cut=True)
    page = team.member.read(PAGE)
    assert '<span class="added">total = &#x27;&lt;b&gt;&#x27;</span>' in page
    assert "Left out: the diff is too large" in page

    headers = {"X-Live-Refresh": "1", "X-Live-Version": f"{HEAD}-{HEAD}"}
    refreshed = team.member.pages.get(PAGE, headers=headers).text
    assert "Approve and merge" in refreshed
    assert "total =" not in refreshed

    PullRequest.objects.update(head=NEWER)
    refreshed = team.member.pages.get(PAGE, headers=headers).text
    assert "Show the new diff" in refreshed
    assert "Approve and merge" not in refreshed
    assert "the branch has moved on" in team.member.read(PAGE)
    diff = team.reader.get(f"{PATH}/diff")
    assert (diff["text"], diff["is_cut"], diff["is_outdated"]) == (DIFF, True, True)


def test_approving_takes_the_commit_that_was_seen(team, pull):
    assert "1 to merge" in team.member.read(PAGE)
    assert "Round totals" in team.member.read("/w/acme/ready/")
    assert "to merge" not in team.reader.read(PAGE)
    assert "has changed since you saw it" in press(team.member, "approve", commit=NEWER).text
    assert not Run.objects.exists()

    page = press(team.member, "approve", commit=HEAD).text
    assert "In the merge queue" in page
    assert "Approve and merge" not in page
    assert "1 to merge" not in page
    assert team.member.post(f"{PATH}/approve", {})["id"] == str(Run.objects.get(kind="queue").pk)


def test_failed_checks_and_requested_changes_are_said_until_the_branch_moves(team, pull):
    assert "This project has no checks" in team.member.read(PAGE)
    assert team.reader.get(f"{PATH}/checks")["passed"] is None
    run = failed_checks(team)
    reviewer = team.member.start(kind="review", pull_request=7, agent="backend")
    reviewer.api.post(f"{PATH}/reviews", {"verdict": "request_changes", "text": "Use *Decimal*"})

    page = team.member.read(PAGE)
    assert 'data-confirm="Its checks failed. backend asked for changes. Approve' in page
    assert "1 != 2" in page
    assert "<em>Decimal</em>" in page
    assert "1 != 2" in team.reader.read(run.get_absolute_url())
    checked = team.reader.get(f"{PATH}/checks")
    assert (checked["passed"], checked["commit"]) == (False, HEAD)

    PullRequest.objects.update(head=NEWER)
    page = team.member.read(PAGE)
    assert page.count("Older commit") == 2
    assert "Approve it anyway" not in page


def test_a_held_pull_request_says_why_and_a_request_for_changes_resumes_it(team, pull):
    run = hold(queue(team, "revise", pull_request=7), "Checks still fail.")
    for address in (PAGE, run.get_absolute_url(), run.session.get_absolute_url()):
        page = team.member.read(address)
        assert "Checks still fail." in page
        assert "It resumes once a person requests" in page
    assert "Checks still fail." in team.member.read("/w/acme/needs-you/")
    assert team.reader.list(f"{WEB}/pulls?state=needs_you", "number") == [7]

    for _ in range(2):
        press(team.member, "review", verdict="request_changes", text="Pin it", idempotency_key="k")
    assert pull.reviews.count() == Run.objects.queued().filter(kind="revise").count() == 1
    assert team.reader.get(PATH)["panel"]["activity"] == "Queued"


def test_a_review_is_kept_when_it_is_refused_or_no_agent_can_start(team, pull, limits):
    limits(review_chars=5)
    page = press(team.member, "review", verdict="comment", text="Far too long").text
    assert "The limit is 5" in page
    assert "Far too long</textarea>" in page

    Agent.objects.update(command=[])
    page = press(team.member, "review", verdict="request_changes", text="Redo").text
    assert "Your review is saved, but no agent was sent back" in page


def test_buttons_queue_runs_and_closing_calls_them_off(team, pull):
    assert "has no checks. Add" in press(team.member, "start", kind="checks").text
    for kind in ("review", "update"):
        press(team.outsider, "start", kind=kind)
    assert Run.objects.queued().count() == 2

    assert "Approve and merge" not in press(team.member, "close").text
    assert not Run.objects.under_way().exists()
    assert team.reader.list(f"{WEB}/pulls?state=closed", "number") == [7]
    team.member.post(f"{PATH}/close", expect=409)


def test_readers_and_agents_decide_nothing(team, pull):
    assert "Approve and merge" not in team.reader.read(PAGE)
    for button in ("approve", "start", "review", "close"):
        assert press(team.reader, button).status_code == 403
    for caller in (team.reader, team.member.agent):
        for verb in ("approve", "close"):
            caller.post(f"{PATH}/{verb}", {}, expect=403)


def test_another_base_voids_the_approval_and_its_merge(team, pull):
    keep_diff(pull, DIFF, ["cart.py"])
    team.member.post(f"{PATH}/approve", {})
    assert team.member.call("PUT", PATH, {"title": "New", "base": "main"})["head"] == HEAD
    assert Pipeline.objects.get().is_approved

    assert team.member.call("PUT", PATH, {"base": "release"})["head"] == ""
    assert Pipeline.objects.get().approved_commit == ""
    assert Run.objects.get().status == "stopped"
    team.member.get(f"{PATH}/diff", expect=404)


def test_closing_or_merging_it_by_report_winds_it_up(team, pull):
    team.member.post(f"{PATH}/approve", {})
    team.member.call("PUT", PATH, {"state": "closed"})
    assert not Run.objects.under_way().exists()
    team.member.call("PUT", PATH, {"state": "ready"})
    assert not Pipeline.objects.get().is_approved

    queue(team, "review", pull_request=7)
    merged = team.member.post(f"{PATH}/merge", {})
    assert merged["merged_at"]
    assert merged["panel"]["stage"] == "merged"
    assert not Run.objects.under_way().exists()


def test_one_that_was_only_named_has_a_page_without_branch_buttons(team):
    team.member.record(pull_request=7)
    assert "Pull request #7" in team.reader.read(f"{PAGES}/pulls/")
    page = team.member.read(PAGE)
    assert "State unknown" in page
    assert 'value="update"' not in page
