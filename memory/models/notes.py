"""Notes with their versions, folders and references, and the changes that agents propose."""

import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from memory.models.memories import Rule
from sessions.models import Session
from workspaces.actor import Actor
from workspaces.models import Agent, Project, User, Workspace


def client_key_of(project: Project) -> str:
    """What `client_key` is, on a note of this project's client."""
    return project.client.strip().casefold()


def _within_reach(actor: Actor) -> Q:
    """For rows with a workspace, a project and an agent's folder. Only the lead, among agents,
    looks into the folders of others."""
    in_readable_project = Q(project__in=Project.objects.visible_to(actor)) | Q(project=None)
    reach = Q(workspace__in=actor.memberships) & in_readable_project
    agent = actor.agent
    if actor.is_agent and not (agent and agent.is_lead):
        reach &= Q(agent=None) | Q(agent__in=agent.circle() if agent else [])
    return reach


class NoteQuerySet(models.QuerySet["Note"]):
    def visible_to(self, actor: Actor) -> Self:
        """A notebook shows to its project's readers. Other notes need membership too."""
        if actor.is_system:
            return self
        notebooks = Q(is_notebook=True, project__in=Project.objects.visible_to(actor))
        shown = self.filter(_within_reach(actor) | notebooks)
        return shown.at_home_in(actor.confined_to) if actor.confined_to else shown

    def at_home_in(self, project: Project) -> Self:
        """Those that concern no other project, and no other client."""
        return self.filter(
            Q(project=project) | Q(project=None),
            client_key__in=["", client_key_of(project)],
            workspace=project.workspace_id,
        )


class Note(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="notes")
    path = models.CharField(max_length=500)  # as Projects/web/Notebook
    key = models.TextField(default="")  # the path without case
    name_key = models.TextField(default="")  # its last part, by which a link finds it
    is_notebook = models.BooleanField(default=False)

    # What its path and its properties say: see `belonging`.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="notes")
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="notes")
    client = models.CharField(max_length=100, blank=True)
    client_key = models.TextField(blank=True)

    # The latest version, repeated here.
    version = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)
    body_chars = models.PositiveIntegerField(default=0)  # without its properties
    updated_at = models.DateTimeField(auto_now=True)

    objects = NoteQuerySet.as_manager()

    class Meta:
        ordering = ["path"]
        indexes = [
            models.Index("workspace", "name_key", name="notes_by_name"),
            models.Index("workspace", "client_key", name="notes_by_client"),
            # It has all that the tree reads, which spares reading the notes' long rows.
            models.Index(
                "workspace",
                "updated_at",
                "is_notebook",
                "project",
                "agent",
                "path",
                name="note_tree",
            ),
        ]
        constraints = [
            models.UniqueConstraint("workspace", "key", name="one_note_per_key"),
            models.UniqueConstraint(
                "project", condition=Q(is_notebook=True), name="one_notebook_per_project"
            ),
        ]

    def __str__(self) -> str:
        return self.path

    def get_absolute_url(self) -> str:
        return reverse("note", args=[self.workspace.slug, self.path])

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class NoteVersion(models.Model):
    """A note at one time. Briefings point here, and never copy it."""

    note = models.ForeignKey(Note, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    path = models.CharField(max_length=500, blank=True)
    # As it was then. A note that leaves its project does not take its past along.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True)
    editor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # None: a rule
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")  # who suggested
    kept_by = models.CharField(max_length=20, choices=Rule, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint("note", "number", name="one_note_version_per_number")
        ]

    def __str__(self) -> str:
        return f"version {self.number}"


class FolderQuerySet(models.QuerySet["Folder"]):
    def visible_to(self, actor: Actor) -> Self:
        return self if actor.is_system else self.filter(_within_reach(actor))


class Folder(models.Model):
    """Every folder above a note has a row, so that it has one spelling."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="folders")
    path = models.CharField(max_length=500)
    key = models.TextField()
    # Made by a person, as a folder. Any other shows only to those who see a note in it.
    shows_empty = models.BooleanField(default=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")

    objects = FolderQuerySet.as_manager()

    class Meta:
        ordering = ["path"]
        constraints = [models.UniqueConstraint("workspace", "key", name="one_folder_per_key")]

    def __str__(self) -> str:
        return self.path


class Reference(models.Model):
    """What a note's text names. Links are resolved when read, among what the reader may see."""

    class Kind(models.TextChoices):
        LINK = "link"  # a wikilink: to a note, or else to a task, an agent or a file
        TASK = "task"  # what looks like a task's key
        AGENT = "agent"  # @name
        TAG = "tag"
        ROLE = "role"

    note = models.ForeignKey(Note, models.CASCADE, related_name="references")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=500)  # without case; of a link, its last part
    target = models.TextField(blank=True)  # of a link, the whole, as written

    class Meta:
        indexes = [models.Index("kind", "name", name="references_by_name")]

    def __str__(self) -> str:
        return self.target or self.name


class NoteChangeQuerySet(models.QuerySet["NoteChange"]):
    def visible_to(self, actor: Actor) -> Self:
        """To members who read both the project that it came from, and the note's."""
        if actor.is_system:
            return self
        readable = Project.objects.visible_to(actor)
        return (self.none() if actor.is_agent else self).filter(
            Q(project=None) | Q(project__in=readable),
            Q(from_project=None) | Q(from_project__in=readable),
            Q(note__project=None) | Q(note__project__in=readable),
            workspace__in=actor.memberships,
        )

    def waiting(self) -> Self:
        return self.filter(status=NoteChange.Status.WAITING)


class NoteChange(models.Model):
    """What an agent wants done to a note. Once settled it keeps no text, only a digest."""

    class Kind(models.TextChoices):
        WRITE = "write"
        APPEND = "append"
        MOVE = "move"

    class Status(models.TextChoices):
        WAITING = "waiting"
        KEPT = "kept"
        DISMISSED = "dismissed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="note_changes")
    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    note = models.ForeignKey(Note, models.CASCADE, null=True, related_name="changes")  # None: new
    version = models.PositiveIntegerField(default=0)  # of the note, which the agent had read
    path = models.CharField(max_length=500)  # of a move, where to
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")  # afterwards
    text = models.TextField(blank=True)
    digest = models.CharField(max_length=64, db_index=True)

    user = models.ForeignKey(User, models.CASCADE, related_name="+")  # whom the agent acts for
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    from_project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    run_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = NoteChangeQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [models.Index("workspace", "status", name="note_changes_by_status")]

    def __str__(self) -> str:
        return f"{self.kind} {self.path}"
