"""Short ways to hold a conversation with a scripted agent."""

from agents.models import Run
from tests.server import eventually

ECHO = [{"echo": "prompt"}]


class Talk:
    """A conversation, with a worker beside it. Each step returns once the agent has replied."""

    def __init__(self, rig, *, session=None):
        self.rig, self.session, self.member = rig, session, rig.cast.member

    def open(self, prompt="Hello there", **fields):
        self.session = self.rig.start("chat", prompt=prompt, **fields).session
        return self.settle()

    def send(self, text, *, by=None, **options):
        return (by or self.member).post(f"{self.path}/messages", {"text": text}, **options)

    def say(self, text, *, by=None):
        self.send(text, by=by)
        return self.settle()

    def resume(self, *, by=None):
        (by or self.member).post(f"/sessions/{self.session.pk}/resume", {})
        self.settle()

    def release(self):
        self.member.post(f"{self.path}/end")
        self.rig.wait()

    def settle(self):
        """The last reply."""
        if self.run.is_queued:
            self.rig.work_aside()
        eventually(self._is_at_rest)
        assert self.run.is_under_way, self.run.reason
        return next(iter(self.texts("message")[::-1]), "")

    def texts(self, kind):
        return list(self.session.entries.filter(kind=kind).values_list("text", flat=True))

    @property
    def run(self):
        return Run.objects.filter(session=self.session).latest("started_at")

    @property
    def path(self):
        return f"/runs/{self.run.pk}"

    def _is_at_rest(self):
        has_mail = self.session.messages.filter(delivered_at=None, is_correction=False).exists()
        return (run := self.run).ended_at or (run.waiting and not has_mail)
