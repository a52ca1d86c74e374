"""The world's workflows. The walk of the tools starts "nightly", with the input "name"."""

from agents.workflows.storing import save_workflow
from tests.everywhere.rights import mark
from workspaces.models import Project

FILE = """\
name: nightly
description: {description}
inputs:
  name: everything
nodes:
  - id: tests
    run: make test
"""


def add_workflows(world):
    for project in Project.objects.order_by("pk"):
        content = FILE.format(description=mark(project))
        save_workflow(actor=world.admin_of(str(project)).actor, project=project, content=content)
