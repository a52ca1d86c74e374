"""What each session was given, and what it recalled."""

from django.db import models

from memory.models.context import ContextVersion
from memory.models.memories import Memory, Version
from memory.models.notes import NoteVersion
from sessions.models import Session


class Briefing(models.Model):
    """References, not text: it is drawn again for each viewer, and forgetting reaches it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="briefings")
    layout = models.PositiveSmallIntegerField(default=1)  # so that new wording spares old ones
    project_left_out = models.PositiveIntegerField(default=0)
    workspace_left_out = models.PositiveIntegerField(default=0)
    notes_left_out = models.PositiveIntegerField(default=0)  # neither given nor named
    lines_left_out = models.PositiveIntegerField(default=0)  # of those that its agent learned
    too_large = models.ManyToManyField(Memory, related_name="+")  # for the harness, though chosen
    notebook_too_large = models.BooleanField(default=False)
    memory_was_off = models.BooleanField(default=False)
    given_at = models.DateTimeField(null=True)  # an attached run's is given when its hook asks

    # These two are no memory, so they are stored as text, and given while memory is off.
    seed = models.TextField(blank=True)  # what a person says that a conversation is about
    guidance = models.TextField(blank=True)  # on the project's workflows

    def __str__(self) -> str:
        return f"briefing {self.pk}"


class Reason(models.TextChoices):
    """Why an item is in a briefing, which also says in which section."""

    NOTEBOOK = "notebook", "The notebook is always given"
    LINE = "line", "An agent's line in the notebook"  # for its trace: it is drawn with the notebook

    PINNED = "pinned", "Pinned"
    DECISION = "decision", "An accepted decision"
    RECALLED = "recalled", "The workflow's node asks for it"
    MATCH = "match", "Matches the task"
    RECENT = "recent", "Recently used, and there was room"

    OWN_NOTE = "own_note", "In the agent's own folder"
    LEARNED = "learned", "The agent learned it"
    PROJECT_NOTE = "project_note", "A note of this project"
    CLIENT_NOTE = "client_note", "A note of this project's client"
    ROLE_NOTE = "role_note", "A note for the agent's role"
    NAMED_NOTE = "named_note", "It did not fit, so it is only named"

    STACK = "stack", "The project's stack"
    OWNERS = "owners", "The project's owners"
    ENVIRONMENTS = "environments", "The project's environments"
    USES = "uses", "A project that this one uses"
    LATEST = "latest", "A recent decision"


class BriefingItem(models.Model):
    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField()
    reason = models.CharField(max_length=20, choices=Reason)

    # One of these three, until it is forgotten.
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="given")
    note = models.ForeignKey(NoteVersion, models.SET_NULL, null=True, related_name="given")
    context = models.ForeignKey(ContextVersion, models.SET_NULL, null=True, related_name="given")

    # Of a memory, as it was then. The hash outlives it, so that an echo cannot bring it back.
    of_workspace = models.BooleanField(default=False)
    was_flagged = models.BooleanField(default=False)
    statement = models.CharField(max_length=64, blank=True, db_index=True)
    label = models.CharField(max_length=70, blank=True)  # a learned line's date and task

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint("briefing", "position", name="one_item_per_position")
        ]

    def __str__(self) -> str:
        return f"item {self.position}"


class Recall(models.Model):
    """A run searched, and was shown this version of a memory."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="recalls")
    run_id = models.UUIDField()
    memory = models.ForeignKey(
        Memory, models.SET_NULL, null=True, related_name="recalls", db_index=False
    )
    version = models.PositiveIntegerField()
    statement = models.CharField(max_length=64, default="", db_index=True)  # as in a briefing
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("memory", "run_id", "version", name="one_recall_per_run")
        ]

    def __str__(self) -> str:
        return f"recall by {self.run_id}"
