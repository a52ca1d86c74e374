from django.urls import include, path

from agents.workflows.api import executions, workflows

_in_project = [
    path("workflows", workflows.Workflows.as_view(), name="api-workflows"),
    path("workflows/<str:name>", workflows.OneWorkflow.as_view(), name="api-workflow"),
    path("workflows/<str:name>/start", executions.Start.as_view(), name="api-start-workflow"),
    path("executions", executions.Executions.as_view(), name="api-executions"),
]

urlpatterns = [
    path("repos/<str:workspace>/<str:project>/", include(_in_project)),
    path("executions/<str:id>", executions.OneExecution.as_view(), name="api-execution"),
    path("executions/<str:id>/stop", executions.Stop.as_view(), name="api-stop-execution"),
    path("executions/<str:id>/retry", executions.Retry.as_view(), name="api-retry-execution"),
]
