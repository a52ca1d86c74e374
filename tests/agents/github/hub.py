"""Plays the webhook and the worker for a connected project."""

from urllib.parse import urlsplit

from django.test import Client

from agents.github.serving import serve
from agents.models import GitHubConnection, Pipeline
from tests.calls import WEB


class Hub:
    def __init__(self, cast, github):
        self.cast, self.github, self.project = cast, github, cast.web
        github.connect(cast.admin, WEB)
        cast.admin.post(f"{WEB}/github/accounts", {"login": "wanda", "user": "member"})
        GitHubConnection.objects.update(sync_due_at=None)
        cast.acme.agents.update(harness="gemini")
        github.requests.clear()

    @property
    def connection(self):
        return GitHubConnection.objects.get()

    def work(self):
        serve(self.connection.pk)

    def sync(self):
        self.cast.admin.post(f"{WEB}/github/sync", expect=202)
        self.work()

    def post(self, body, headers, content_type="application/json"):
        path = urlsplit(self.github.webhook_url).path
        return Client(enforce_csrf_checks=True).post(path, body, content_type, headers=headers)

    def take(self, *deliveries):
        for delivery in deliveries:
            response = self.post(*delivery)
            assert response.status_code == 202, response.content
            self.work()

    def tell(self, event, **payload):
        self.take(self.github.delivery(event, **payload))

    def tell_of(self, pull, action="edited"):
        self.tell("pull_request", action=action, pull_request=pull)
        return self.pull(pull["number"])

    def review(self, pull, *arguments, **options):
        review = self.github.add_review(pull, *arguments, **options)
        self.tell("pull_request_review", action="submitted", pull_request=pull, review=review)
        return review

    def say(self, item, text, *, by="wanda"):
        comment = self.github.add_comment(item["number"], text, by=by)
        issue = self.github.as_issue(item) if "head" in item else item
        self.tell("issue_comment", action="created", issue=issue, comment=comment)
        return comment

    def pull(self, number=1):
        return self.project.pull_requests.get(number=number)

    def managed_pull(self, **fields):
        """One that Watchkeep sees through."""
        told = self.github.add_pull(**{"by": "bot"} | fields)
        agent = self.cast.acme.agents.get()
        Pipeline.objects.create(pull_request=self.tell_of(told, "opened"), agent=agent)
        return told

    def our_comments(self, number=1):
        comments = self.github.comments_on(number)
        return [comment["body"] for comment in comments if comment["user"]["login"] == "bot"]
