from collections.abc import Sequence
from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agents.api.runs import RunEndpoint
from agents.api.serializers import RunSerializer
from agents.work.access import get_task, tasks_of
from agents.work.actions import add_task, assign_task
from agents.work.api.serializers import (
    NewTaskSerializer,
    TaskAssignmentSerializer,
    TaskChangeSerializer,
    TaskSerializer,
)
from agents.work.filters import TaskFilter
from agents.work.panel import task_panels
from sessions.actions.tasks import update_task
from sessions.models import Task
from workspaces.access import get_project
from workspaces.api.endpoint import Endpoint
from workspaces.paging import filtered


class TaskEndpoint(Endpoint):
    def show(self, tasks: Sequence[Task]) -> Any:
        panels = task_panels(tasks, viewer=self.actor)
        return TaskSerializer(tasks, many=True, context={"panels": panels}).data


@extend_schema(tags=["Tasks"])
class Tasks(TaskEndpoint):
    queryset = Task.objects.none()  # these three are for the schema
    filter_backends = [DjangoFilterBackend]
    filterset_class = TaskFilter

    @extend_schema(summary="List tasks, newest first", responses=TaskSerializer(many=True))
    def get(self, request: Request, workspace: str, project: str) -> Response:
        tasks = tasks_of(self.actor, get_project(self.actor, workspace, project))
        filters = TaskFilter(request.query_params, tasks, actor=self.actor)
        return self.listing(filtered(filters), self.show)

    @extend_schema(
        summary="Create a task",
        request=NewTaskSerializer,
        responses={200: TaskSerializer, 201: TaskSerializer},
    )
    def post(self, request: Request, workspace: str, project: str) -> Response:
        found, body = get_project(self.actor, workspace, project), self.read(NewTaskSerializer)
        task, is_new = add_task(actor=self.actor, project=found, **body)
        return Response(self.show([task])[0], status=201 if is_new else 200)


@extend_schema(tags=["Tasks"])
class OneTask(TaskEndpoint):
    @extend_schema(summary="Get a task", responses=TaskSerializer)
    def get(self, request: Request, workspace: str, project: str, key: str) -> Response:
        return Response(self.show([get_task(self.actor, workspace, project, key)])[0])

    @extend_schema(
        summary="Edit a task, or mark it as done",
        request=TaskChangeSerializer,
        responses=TaskSerializer,
    )
    def patch(self, request: Request, workspace: str, project: str, key: str) -> Response:
        task = get_task(self.actor, workspace, project, key)
        changed = update_task(actor=self.actor, task=task, **self.read(TaskChangeSerializer))
        return Response(self.show([changed])[0])


@extend_schema(tags=["Tasks"])
class Assign(RunEndpoint):
    @extend_schema(
        summary="Assign an agent, which starts a managed run",
        request=TaskAssignmentSerializer,
        responses={200: RunSerializer, 201: RunSerializer},
    )
    def post(self, request: Request, workspace: str, project: str, key: str) -> Response:
        task = get_task(self.actor, workspace, project, key)
        run, is_new = assign_task(
            actor=self.actor, task=task, **self.read(TaskAssignmentSerializer)
        )
        return Response(self.show([run])[0], status=201 if is_new else 200)
