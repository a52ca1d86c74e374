import re

import pytest

from agents.github.places import place_of
from agents.github.pulls import GitHubError, open_pull_request, token_of
from agents.models import GitHubConnection
from tests.calls import WEB
from tests.github import TOKEN
from workspaces.errors import Refusal
from workspaces.models import JournalEntry, Project

PAGE = "/p/acme/web/github/"


def connect(cast, *, expect=None, **body):
    return cast.admin.call("PUT", f"{WEB}/github", {"token": TOKEN} | body, expect=expect)


@pytest.mark.parametrize(
    ("remote", "api_url"),
    [
        ("git@github.com:Acme/web.git", "https://api.github.com"),
        ("ssh://git@ssh.github.com:443/Acme/web.git", "https://api.github.com"),
        ("https://git.example.com:8443/Acme/web/", "https://git.example.com:8443/api/v3"),
        ("ssh://git@git.example.com:2222/Acme/web", "https://git.example.com/api/v3"),
        ("https://acme.ghe.com/Acme/web", "https://api.acme.ghe.com"),
    ],
)
def test_the_repository_and_the_api_come_from_the_remote(remote, api_url):
    assert place_of(Project(remote=remote)) == (api_url, "Acme/web")


@pytest.mark.parametrize(
    ("remote", "override", "problem"),
    [
        ("", {}, "no remote"),
        ("http://git.example.com/acme/web", {}, "encrypted remote"),
        ("https://git.example.com/acme/group/web", {}, "does not look like"),
        ("https://git.example.com/acme/web", {"repository": "acme/api"}, "ALLOW_LOCAL_REMOTES"),
        ("https://git.example.com/acme/web", {"api_url": "https://x.example"}, "ALLOW_LOCAL"),
    ],
)
def test_a_place_that_a_token_should_not_go_to_is_refused(remote, override, problem):
    with pytest.raises(Refusal, match=problem):
        place_of(Project(remote=remote), **override)


def test_the_token_is_never_shown_and_the_secret_only_once(cast, github):
    made = cast.admin.pages.post(PAGE, {"token": TOKEN})
    secret = re.search(r"<pre>([0-9a-f]{64})</pre>", made.text)[1]
    connection = GitHubConnection.objects.get()

    later = [cast.admin.read(PAGE), cast.admin.get(f"{WEB}/github"), connect(cast)]
    stored = [*GitHubConnection.objects.values(), *JournalEntry.objects.values()]

    assert (connection.webhook_secret.reveal(), token_of(cast.web)) == (secret, TOKEN)
    assert "no-store" in made["Cache-Control"]
    assert connection.webhook_url in later[0]
    assert later[2]["webhook_url"] == connection.webhook_url
    assert TOKEN not in f"{made.text} {later} {stored} {connection.token.sealed}"
    assert secret not in f"{later} {stored}"


def test_a_token_is_checked_before_it_is_saved(cast, github):
    def problem(**body):
        return connect(cast, expect=400, **body)["error"]["message"]

    assert "does not accept" in problem(token="another")
    assert "one word" in problem(token="two\nlines")
    assert "may see acme/api" in problem(repository="acme/api")
    github.will_answer(
        "GET", "/pulls", 403, {"X-Accepted-GitHub-Permissions": "pull_requests=read"}
    )
    assert "Give the token pull_requests=read" in problem()
    github.will_answer("GET", "/web", 403, {"X-GitHub-SSO": "required; url=https://github.example"})
    assert "organisation's single sign-on" in problem()
    github.headers = {"X-OAuth-Scopes": "public_repo, gist"}
    assert "scope repo" in problem()
    github.repository["permissions"]["push"] = False
    assert "bot has no write access" in problem()
    github.repository["has_pull_requests"] = False
    assert "pull requests turned off" in problem()
    assert token_of(cast.web) == ""


def test_only_workspace_admins_reach_the_connection(cast, hub):
    calls = [
        *[(method, "") for method in ("GET", "PUT", "DELETE")],
        *[("POST", path) for path in ("/secret", "/sync", "/accounts")],
        *[("GET", "/accounts"), ("DELETE", "/accounts/1")],
    ]
    for who, status in [(cast.member, 403), (cast.admin.agent, 403), (cast.rival, 404)]:
        for method, path in calls:
            who.call(method, f"{WEB}/github{path}", {}, expect=status)
    for path in ("", "secret/", "sync/", "disconnect/", "accounts/", "accounts/1/unlink/"):
        assert cast.member.pages.post(PAGE + path).status_code == 403


def test_a_token_does_not_follow_a_changed_remote(cast, hub, github):
    issue = github.delivery("issues", action="opened", issue=github.add_issue())
    Project.objects.filter(pk=cast.web.pk).update(remote=cast.web.remote.replace("web", "other"))

    for project in (cast.web, Project.objects.get(pk=cast.web.pk)):
        assert token_of(project) == ""
        with pytest.raises(GitHubError, match="not connected"):
            open_pull_request(project, branch="cart", base="main", title="Cart", body="")
    hub.sync()

    assert hub.post(*issue).status_code == 409
    assert github.requests == []
    assert "remote has changed" in cast.admin.read(PAGE)


def test_a_new_secret_ends_the_old_one_and_disconnecting_keeps_the_work(cast, hub, github):
    hub.tell("issues", action="opened", issue=github.add_issue())
    renewed = cast.admin.post(f"{WEB}/github/secret")["webhook_secret"]
    assert hub.post(*github.delivery("ping")).status_code == 403
    github.secret = renewed
    assert hub.post(*github.delivery("ping")).status_code == 202

    cast.admin.pages.post(f"{PAGE}disconnect/")

    assert hub.post(*github.delivery("ping")).status_code == 404
    assert (token_of(cast.web), cast.web.tasks.count()) == ("", 1)


def test_an_account_is_linked_to_one_person_of_the_project(cast, hub):
    def refusal(login, user):
        return cast.admin.send(
            "POST", f"{WEB}/github/accounts", {"login": login, "user": user}
        ).text

    assert "No person on GitHub" in refusal("nobody", "member")
    assert "No person on GitHub" in refusal("../user", "member")
    assert "Nobody of that name" in refusal("walter", "rival")
    page = cast.admin.pages.post(f"{PAGE}accounts/", {"login": "@Wanda", "user": "admin"}).text
    assert "wanda is linked to member" in page
    assert 'value="@Wanda"' in page

    [link] = cast.admin.list(f"{WEB}/github/accounts")
    cast.admin.delete(f"{WEB}/github/accounts/{link['id']}")
    assert "No account is linked" in cast.admin.read(PAGE)
