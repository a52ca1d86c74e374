from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory import switches
from memory.access import get_memories, get_memory, require_editor, require_write
from memory.actions import changes
from memory.actions.recall import note_recalled, searchable
from memory.actions.remember import Remembered, remember
from memory.actions.sources import Citation
from memory.api.serializers import (
    MemoryChangeSerializer,
    MemoryQuerySerializer,
    MemorySerializer,
    NewMemorySerializer,
    VerdictSerializer,
    VerdictsSerializer,
)
from memory.authors import add_credits
from memory.briefings.budget import pin_warning
from memory.models import Memory, Origin, Status
from memory.models.memories import RECALLABLE
from memory.recall.searching import search
from memory.review.undoing import undo
from memory.review.verdicts import review, review_many
from workspaces.access import agent_named, get_project, get_workspace, require_person
from workspaces.api.endpoint import Endpoint
from workspaces.errors import Invalid
from workspaces.models import Project, Workspace
from workspaces.roles import WorkspaceRole

listing_schema = extend_schema(
    summary="List or search memory, best first",
    parameters=[MemoryQuerySerializer],
    responses=MemorySerializer(many=True),
)
adding_schema = extend_schema(
    summary="Add a memory",
    description="A person's is kept. An agent's is a candidate, unless the policy keeps it.",
    request=NewMemorySerializer,
    responses={200: MemorySerializer, 201: MemorySerializer},
)


class MemoryEndpoint(Endpoint):
    def show(self, memories: Sequence[Memory]) -> Any:
        add_credits(self.actor, memories)
        prefetch_related_objects(memories, "audience")
        return MemorySerializer(memories, many=True).data

    def show_changed(self, memory: Memory) -> dict[str, Any]:
        warning = pin_warning(self.actor, memory)
        return dict(self.show([memory])[0]) | ({"warning": warning} if warning else {})

    def search(self, workspace: Workspace, project: Project | None) -> Response:
        query = self.read(MemoryQuerySerializer, self.request.query_params)
        visible = searchable(self.actor, workspace)
        memories = visible.reaching(project) if project else visible.filter(project=None)
        memories = memories.having(*([query["status"]] if "status" in query else RECALLABLE))
        if "kind" in query:
            memories = memories.filter(kind=query["kind"])
        if "scope" in query:
            memories = memories.filter(project__isnull=query["scope"] == "workspace")

        def recall(page: list[Memory]) -> Any:
            note_recalled(
                actor=self.actor, workspace=workspace, memories=page, searched=bool(words)
            )
            return self.show(page)

        words = query.get("q")
        return self.listing(search(memories, query=words) if words else memories, recall)

    def add(self, workspace: Workspace, project: Project | None) -> Response:
        body = self.read(NewMemorySerializer)
        scope = body.pop("scope", None)
        if scope == "project" and project is None:
            raise Invalid("scope: Add a project's memory at that project's route.")
        body["cited"] = Citation(evidence=body.pop("evidence", ""), project=project)
        project = None if scope == "workspace" else project
        if name := body.pop("agent", ""):
            require_write(self.actor, workspace, project)
            body["audience"] = agent_named(workspace, name)
        added = remember(actor=self.actor, workspace=workspace, project=project, **body)
        sent = {name: body.get(name) for name in ("text", "kind", "audience", "expires_at")}
        origin = Origin.LEARNED if self.actor.is_agent else Origin.PERSON
        return self.show_added(added, project=project, origin=origin, **sent)

    def show_added(self, added: Remembered, **sent: Any) -> Response:
        status = 201 if added.is_new else 200
        if added.is_visible:
            return Response(self.show_changed(added.memory), status=status)
        # Only the id is the stored row's. The rest is what the caller sent.
        receipt = Memory(id=added.memory.pk, status=Status.CANDIDATE, version=1, **sent)
        return Response(MemorySerializer(receipt).data, status=status)


@extend_schema(tags=["Memory"])
class ProjectMemory(MemoryEndpoint):
    @listing_schema
    def get(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        return self.search(found.workspace, found)

    @adding_schema
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found = get_project(self.actor, workspace, project)
        return self.add(found.workspace, found)


@extend_schema(tags=["Memory"])
class WorkspaceMemory(MemoryEndpoint):
    @listing_schema
    def get(self, request: Request, workspace: str) -> Response:
        return self.search(get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER), None)

    @adding_schema
    def post(self, request: Request, workspace: str) -> Response:
        return self.add(get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER), None)


@extend_schema(tags=["Memory"])
class OneMemory(MemoryEndpoint):
    @extend_schema(summary="Get a memory", responses=MemorySerializer)
    def get(self, request: Request, id: str) -> Response:
        actor, memory = self.actor, get_memory(self.actor, id)
        switches.require_on_for(actor, memory.workspace)
        note_recalled(actor=actor, workspace=memory.workspace, memories=[memory], searched=False)
        return Response(self.show([memory])[0])

    @extend_schema(
        summary="Edit or pin", request=MemoryChangeSerializer, responses=MemorySerializer
    )
    def patch(self, request: Request, id: str) -> Response:
        memory = get_memory(self.actor, id)
        require_editor(self.actor, memory)
        body = self.read(MemoryChangeSerializer)
        if "agent" in body:
            name = body.pop("agent")
            body["audience"] = agent_named(memory.workspace, name) if name else None
        changes.edit(actor=self.actor, memory=memory, **body)
        return Response(self.show_changed(memory))

    @extend_schema(summary="Forget a memory", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        changes.forget(actor=self.actor, memory=get_memory(self.actor, id))
        return Response(status=204)


@extend_schema(tags=["Memory"])
class Review(MemoryEndpoint):
    @extend_schema(summary="Give a verdict", request=VerdictSerializer, responses=MemorySerializer)
    def post(self, request: Request, id: str) -> Response:
        memory, body = get_memory(self.actor, id), self.read(VerdictSerializer)
        if "replaces" in body:
            (body["replaces"],) = get_memories(self.actor, memory.workspace, [body["replaces"]])
        review(actor=self.actor, memory=memory, **body)
        return Response(self.show_changed(memory))


@extend_schema(tags=["Memory"])
class ReviewMany(MemoryEndpoint):
    @extend_schema(
        summary="Give several memories one verdict, all or none",
        request=VerdictsSerializer,
        responses={204: None},
    )
    def post(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        require_person(self.actor)
        body = self.read(VerdictsSerializer)
        memories = get_memories(self.actor, found, body["ids"])
        review_many(actor=self.actor, memories=memories, verdict=body["verdict"])
        return Response(status=204)


@extend_schema(tags=["Memory"])
class Undo(MemoryEndpoint):
    @extend_schema(
        summary="Undo your verdict, or a rule's", request=None, responses=MemorySerializer
    )
    def post(self, request: Request, id: str) -> Response:
        memory = get_memory(self.actor, id)
        undo(actor=self.actor, memories=[memory])
        return Response(self.show([memory])[0])
