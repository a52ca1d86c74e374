"""Runs a slow set-up once, and after that inserts the rows that it left."""

from copy import copy, deepcopy

from django.apps import apps
from django.contrib.auth.models import Permission
from django.db import transaction
from django.db.models import DateTimeField
from django.utils import timezone

from workspaces.models import User, Workspace


class Replay:
    """Call it in place of `make`, which may add rows, but not change those that are there."""

    def __init__(self, make):
        self.make = make
        self.recorded_with = None

    def __call__(self):
        if User.objects.exists() or Workspace.objects.exists():
            return self.make()  # the recorded ids may be taken
        # After a test that commits, permissions and plans are put back with new ids.
        permission = Permission.objects.earliest("pk").pk
        if permission == self.recorded_with:
            self._insert()
        else:
            self._record()
            self.recorded_with = permission
        return deepcopy(self.result)

    def _record(self):
        models = apps.get_models(include_auto_created=True)
        tables = [model._base_manager for model in models if not model._meta.proxy]
        before = [(table, list(table.values_list("pk", flat=True))) for table in tables]
        self.result = self.make()
        self.at = timezone.now()
        added = ((table, list(table.exclude(pk__in=old))) for table, old in before)
        self.rows = [(table, rows) for table, rows in added if rows]

    def _insert(self):
        passed = timezone.now() - self.at
        with transaction.atomic():  # foreign keys are checked at its end
            for table, rows in self.rows:
                table.bulk_create(_later(row, by=passed) for row in rows)


def _later(row, *, by):
    row = copy(row)
    for field in row._meta.concrete_fields:
        if isinstance(field, DateTimeField) and (time := getattr(row, field.name)):
            setattr(row, field.name, time + by)
    return row
