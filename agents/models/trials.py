"""What the Test button found."""

import re
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from workspaces.models import Agent, Project, User

LONGEST_WAIT = timedelta(minutes=3)  # for a worker, whose other jobs may take two
_MARGIN = timedelta(seconds=20)  # beyond the time cap, to make a sandbox and to remove it
_MISSING_FILE = re.compile("No such file|ENOENT|Cannot find module")


class TrialState(models.TextChoices):
    QUEUED = "queued", "Waiting for a worker"
    RUNNING = "running", "Testing"
    DONE = "done", "It works"
    FAILED = "failed", "Failed"


class Trial(models.Model):
    """An agent's latest test. All that the agent said is stored masked."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="trial")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    tested = models.JSONField(default=list)  # the agent's `launch_settings` at the time
    queued_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    program = models.TextField(blank=True)
    version = models.TextField(blank=True)
    model = models.TextField(blank=True)
    models_offered = models.JSONField(default=list)
    steers = models.BooleanField(null=True)  # None: it opened no session
    reply = models.TextField(blank=True)
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"test of {self.agent}"

    @property
    def problem(self) -> str:
        """The cause with its fix. A dead worker cannot say that it died, so the clock does."""
        if self.ended_at:
            return self.failure
        if self.started_at is None:
            is_late = timezone.now() > self.queued_at + LONGEST_WAIT
            cause = "No worker took the test."
        else:
            cap = timedelta(seconds=settings.LIMITS.test_seconds)
            is_late = timezone.now() > self.started_at + cap + _MARGIN
            cause = "The worker ended during the test."
        return f"{cause} See that `watchkeep worker` runs, and test again." if is_late else ""

    @property
    def lacks_a_file(self) -> bool:
        return settings.SANDBOX and bool(_MISSING_FILE.search(self.failure))

    @property
    def state(self) -> TrialState:
        if self.problem:
            return TrialState.FAILED
        if self.ended_at:
            return TrialState.DONE
        return TrialState.RUNNING if self.started_at else TrialState.QUEUED

    @property
    def is_under_way(self) -> bool:
        return self.state in (TrialState.QUEUED, TrialState.RUNNING)

    @property
    def is_outdated(self) -> bool:
        return bool(self.tested != self.agent.launch_settings)
