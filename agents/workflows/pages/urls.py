from django.urls import include, path

from agents.workflows.pages import editing, executions, workflows

_in_project = [
    path("new-workflow/", editing.new, name="new-workflow"),
    path("workflows/", workflows.workflow_list, name="workflows"),
    path("workflows/<str:name>/", workflows.workflow_page, name="workflow"),
    path("workflows/<str:name>/start/", workflows.start, name="start-workflow"),
    path("workflows/<str:name>/edit/", editing.edit, name="edit-workflow"),
    path("workflows/<str:name>/delete/", editing.delete, name="delete-workflow"),
]

urlpatterns = [
    path("p/<str:workspace>/<str:project>/", include(_in_project)),
    path("executions/<uuid:execution>/", executions.execution_page, name="execution"),
    path("executions/<uuid:execution>/stop/", executions.stop, name="stop-execution"),
    path("executions/<uuid:execution>/retry/", executions.retry, name="retry-execution"),
]
