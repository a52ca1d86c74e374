from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory.notes.api.serializers import DestinationSerializer, FolderSerializer
from memory.notes.moving import create_folder, delete_folder, move_folder
from memory.notes.tree import Tree
from workspaces.access import get_workspace
from workspaces.api.endpoint import Endpoint
from workspaces.api.pagination import FullPages
from workspaces.roles import WorkspaceRole


@extend_schema(tags=["Notes"])
class Folders(Endpoint):
    pagination_class = FullPages

    @extend_schema(summary="List the folders, by path", responses=FolderSerializer(many=True))
    def get(self, request: Request, workspace: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        folders = Tree(self.actor, found).folders
        return self.listing(folders, lambda page: [{"path": path} for path in page])


@extend_schema(tags=["Notes"])
class OneFolder(Endpoint):
    @extend_schema(summary="Create a folder", request=None, responses=FolderSerializer)
    def put(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace)
        folder = create_folder(actor=self.actor, workspace=found, path=path)
        return Response(FolderSerializer(folder).data)

    @extend_schema(
        summary="Move or rename a folder. Into an existing one, it merges.",
        request=DestinationSerializer,
        responses={200: FolderSerializer},
    )
    def post(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        body = self.read(DestinationSerializer)
        folder = move_folder(actor=self.actor, workspace=found, path=path, **body)
        return Response(FolderSerializer(folder).data)

    @extend_schema(summary="Delete a folder, with the notes in it", responses={204: None})
    def delete(self, request: Request, workspace: str, path: str) -> Response:
        found = get_workspace(self.actor, workspace, needs=WorkspaceRole.MEMBER)
        delete_folder(actor=self.actor, workspace=found, path=path)
        return Response(status=204)
