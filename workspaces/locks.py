"""Row locks that queue writers on PostgreSQL. SQLite has one writer at a time anyway.

A project's row guards its sessions, runs and usage. A workspace's row guards its memory and
its members. Whoever needs both takes the project first. A user's row guards their ways to sign in.
"""

from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.transaction import TransactionManagementError

from workspaces.errors import NotFound
from workspaces.models import Project, User, Workspace
from workspaces.prepared import prepared


def lock(row: Project | Workspace | User) -> None:
    if not connection.features.has_select_for_update:
        return
    if not connection.in_atomic_block:
        raise TransactionManagementError("A lock needs a transaction to last for.")
    take = _project if isinstance(row, Project) else _user if isinstance(row, User) else _workspace
    if not take(pk=row.pk):
        raise NotFound(f"This {row._meta.verbose_name} has just been deleted.")


@prepared
def _project(*, pk: int) -> QuerySet[Any]:
    return _for_update(Project.objects.filter(pk=pk))


@prepared
def _workspace(*, pk: int) -> QuerySet[Any]:
    return _for_update(Workspace.objects.filter(pk=pk))


@prepared
def _user(*, pk: int) -> QuerySet[Any]:
    return _for_update(User.objects.filter(pk=pk))


def _for_update(rows: QuerySet[Any]) -> QuerySet[Any]:
    """no_key lets other transactions go on inserting rows that point at this one."""
    return rows.select_for_update(no_key=True).order_by().values_list("pk")
