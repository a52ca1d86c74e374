"""How Watchkeep sees a pull request through."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from agents.models.runs import KINDS_THAT_CHANGE_CODE, Run
from sessions.models import PullRequest
from workspaces.models import Agent, Project, User


class RunSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="run_settings")
    base = models.CharField(max_length=200, blank=True)  # blank: the remote's default branch
    setup = models.TextField(blank=True)  # a shell script that prepares each fresh clone
    checks = models.JSONField(default=list, blank=True)  # shell commands
    reviewer = models.ForeignKey(Agent, models.SET_NULL, null=True, blank=True, related_name="+")
    most_revisions = models.PositiveSmallIntegerField(default=3)  # before it needs a person

    class Meta:
        verbose_name_plural = "run settings"

    def __str__(self) -> str:
        return f"run settings of {self.project}"

    @classmethod
    def of(cls, project: Project) -> "RunSettings":
        return cls.objects.filter(project=project).first() or cls(project=project)


class PipelineQuerySet(models.QuerySet["Pipeline"]):
    def seen_through(self) -> Self:
        """An agent was put on the branch, though it may have been deleted since."""
        changes = Run.objects.managed().filter(
            pull_request=OuterRef("pull_request"), kind__in=KINDS_THAT_CHANGE_CODE
        )
        return self.filter(Q(agent__isnull=False) | Exists(changes))


class Pipeline(models.Model):
    """What cannot be read from a pull request's runs. Its stage can, so that is not stored."""

    pull_request = models.OneToOneField(PullRequest, models.CASCADE, related_name="pipeline")
    # Who revises it. A person's own branch has none.
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    revisions = models.PositiveSmallIntegerField(default=0)  # since a person last asked
    approved_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    approved_commit = models.CharField(max_length=64, blank=True)

    objects = PipelineQuerySet.as_manager()

    def __str__(self) -> str:
        return f"pipeline of {self.pull_request}"

    @property
    def is_approved(self) -> bool:
        """An approval is of one commit."""
        return bool(self.approved_commit) and self.approved_commit == self.pull_request.head


class Diff(models.Model):
    """A pull request's changes as a worker last saw them, so that pages need no git."""

    pull_request = models.OneToOneField(PullRequest, models.CASCADE, related_name="diff")
    head = models.CharField(max_length=64)
    text = models.TextField(blank=True)
    files = models.JSONField(default=list)  # [{path, added, removed}]
    is_cut = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"diff of {self.pull_request}"
