import copy
import json
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from agents.models import GitHubDelivery
from tests.cast import MADE_UP_KEY
from tests.github import sha, signature


def signed(github, body, event="issues"):
    return body, {"X-GitHub-Event": event, "X-Hub-Signature-256": signature(github.secret, body)}


def test_the_signature_is_the_one_in_githubs_docs():
    expected = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert signature("It's a Secret to Everybody", b"Hello, World!") == expected


def test_a_delivery_without_the_right_signature_leaves_no_trace(hub, github):
    body, headers = github.delivery("issues", action="opened", issue=github.add_issue())
    for wrong in ("", "sha256=é", signature("other", body), signature(github.secret, body + b" ")):
        assert hub.post(body, headers | {"X-Hub-Signature-256": wrong}).status_code == 403
    assert not GitHubDelivery.objects.exists()
    assert (hub.connection.last_delivery_at, hub.connection.last_error) == (None, "")


def test_a_form_is_stored_without_asking_github_and_its_payload_goes_once_handled(hub, github):
    body, _ = github.delivery("issues", action="opened", issue=github.add_issue("A + B & ü"))
    form = signed(github, urlencode({"payload": body}).encode())

    answers = [hub.post(*form, "application/x-www-form-urlencoded").json() for _ in range(2)]
    assert [answer["result"] for answer in answers] == ["queued", "repeated"]
    assert (github.requests, hub.project.tasks.count()) == ([], 0)

    hub.work()
    assert hub.project.tasks.get().title == "A + B & ü"
    assert GitHubDelivery.objects.get().payload is None


def test_a_ping_is_noted_and_other_events_are_ignored(hub, github):
    assert hub.post(*github.delivery("star")).json() == {"result": "ignored"}
    hub.take(signed(github, b'{"zen": "Be calm."}', "ping"))
    assert hub.connection.last_event == "ping"


def test_another_repository_and_too_much_are_refused(hub, github, limits):
    other = github.repository | {"id": 7}
    assert hub.post(*github.delivery("ping", repository=other)).status_code == 400
    assert "only for acme/web" in hub.connection.last_error
    limits(request_bytes=100)
    assert hub.post(*github.delivery("ping")).status_code == 413


def test_what_is_no_json_object_is_refused(hub, github):
    for body in (b" ", b"[]", b"\xff", b"{", b"[" * 100_000, b'{"a": 1' + b"0" * 5_000 + b"}"):
        assert hub.post(*signed(github, body)).status_code == 400


def paths_in(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield (*path, key)
        yield from paths_in(inner, (*path, key))


@pytest.mark.parametrize("event", ["issue_comment", "pull_request_review", "push"])
def test_no_shape_breaks_the_webhook_or_its_job(hub, github, event, caplog):
    pull = github.add_pull()
    whole = {"repository": {"id": github.repository["id"], "default_branch": "main"}} | {
        "issue_comment": {
            "action": "created",
            "issue": github.add_issue(),
            "comment": github.add_comment(2, "/watchkeep dance", by="wanda"),
        },
        "pull_request_review": {
            "pull_request": pull,
            "review": github.add_review(pull, "approved"),
        },
        "push": {"ref": "refs/heads/main", "after": sha("x")},
    }[event]
    odd = [None, [], 2**63, "\x00\ud800", "0001-01-01T00:00:00+23:00"]
    for turn, (*parents, last) in enumerate(paths_in(whole)):
        for value in (odd[turn % 5], odd[(turn + 2) % 5]):
            inner = payload = copy.deepcopy(whole)
            for key in parents:
                inner = inner[key]
            inner[last] = value
            response = hub.post(*signed(github, json.dumps(payload).encode(), event))
            assert response.status_code in (202, 400), (parents, last, value)
    hub.work()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_text_is_masked_cut_and_storable_before_it_is_stored(hub, github, limits):
    limits(task_chars=100)
    issue = github.add_issue("A\x00\ud800\nB", body=f"Use {MADE_UP_KEY}\r\n" + "word " * 100)
    hub.post(*github.delivery("issues", action="opened", issue=issue))
    assert MADE_UP_KEY not in str(GitHubDelivery.objects.get().payload)
    hub.work()

    task = hub.project.tasks.get()
    assert (task.key, task.title, task.url) == ("#1", "A B", issue["html_url"])
    assert task.description.startswith("Use [masked")
    assert len(task.description) <= 100


def test_what_was_acknowledged_is_tried_again_when_github_is_back(hub, github):
    pull = github.add_pull()
    github.will_answer("GET", "/permission", 503)
    hub.review(pull, "approved")
    assert not hub.pull().reviews.exists()
    assert "503" in hub.connection.last_error

    hub.tell("issues", action="opened", issue=github.add_issue())
    assert hub.project.tasks.exists()
    GitHubDelivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    hub.work()
    assert hub.pull().reviews.get().verdict == "approve"
