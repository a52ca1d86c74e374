from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.utils import timezone

from agents.models import GitHubDelivery
from memory.models import Repository
from tests.calls import WEB

LONG_AGO = "2020-01-01T00:00:00Z"


def test_connecting_brings_in_what_is_open_page_by_page(cast, hub, github):
    github.page_size = 2
    for number in range(5):
        github.add_issue()
        github.add_pull(f"branch-{number}")
    github.add_issue(state="closed", closed_at=LONG_AGO)

    github.connect(cast.admin, WEB)
    hub.work()

    assert sorted(cast.web.tasks.values_list("key", flat=True)) == ["#1", "#3", "#5", "#7", "#9"]
    assert cast.web.pull_requests.filter(state="ready").count() == 5
    assert Repository.objects.get().queued_at


def test_a_long_list_is_cut_and_the_page_says_so(cast, hub, github, limits):
    limits(github_pages=2)
    github.page_size = 1
    for _ in range(3):
        github.add_issue()
    hub.sync()
    assert cast.web.tasks.count() == 2
    assert "more than 2 pages of issues" in cast.admin.read("/p/acme/web/github/")


def test_cron_catches_up_on_missed_deliveries_but_not_on_history(cast, hub, github):
    issue, merged, reviewed = github.add_issue(), github.add_pull("a"), hub.managed_pull()
    hub.sync()
    github.change(issue, state="closed")
    github.merge(merged)
    github.add_review(reviewed, "changes_requested", "Old.")["submitted_at"] = LONG_AGO
    github.add_review(reviewed, "changes_requested", "Use cents.")
    github.add_pull("old", state="closed", closed_at=LONG_AGO, merged_at=LONG_AGO)
    GitHubDelivery.objects.update(received_at=timezone.now() - timedelta(days=9))

    call_command("sync_github", "--dry-run", stdout=StringIO())
    assert hub.connection.sync_due_at is None
    call_command("sync_github", stdout=(output := StringIO()))
    hub.work()

    assert "Queued 1 project." in output.getvalue()
    assert cast.web.tasks.get().done_at
    assert dict(cast.web.pull_requests.values_list("number", "state")) == {2: "merged", 3: "draft"}
    assert hub.pull(3).reviews.get().text == "Use cents."
    assert not GitHubDelivery.objects.exists()


def test_a_sync_that_meets_the_rate_limit_goes_on_afterwards(hub, github):
    github.will_answer("GET", "/pulls", 429, {"Retry-After": 600})
    hub.sync()
    connection = hub.connection
    assert connection.synced_at is None
    assert connection.sync_due_at == connection.wake_at == connection.paused_until


def test_an_answer_past_the_limit_is_not_read(cast, hub, github, limits):
    limits(github_page_bytes=100)
    github.add_issue()
    hub.sync()
    assert not cast.web.tasks.exists()
    assert "limit of 100 bytes" in cast.admin.read("/p/acme/web/github/")
