from django.urls import include, path

from agents.api import connector, control, preview, reviews, runs
from agents.work import urls as work

PULL = "repos/<str:workspace>/<str:project>/pulls/<int:number>"

urlpatterns = [
    path("device/code", connector.DeviceCode.as_view(), name="api-device-code"),
    path("device/token", connector.DeviceToken.as_view(), name="api-device-token"),
    path("connections", connector.Connections.as_view(), name="api-connections"),
    path("token/revoke", connector.RevokeOwnToken.as_view(), name="api-revoke-token"),
    path(
        "repos/<str:workspace>/<str:project>/machines",
        connector.Machines.as_view(),
        name="api-machines",
    ),
    path(
        "repos/<str:workspace>/<str:project>/runs/attach",
        connector.Attach.as_view(),
        name="api-attach",
    ),
    path("sessions/<str:id>/diagnostics", runs.Diagnostics.as_view(), name="api-diagnostics"),
    path("repos/<str:workspace>/<str:project>/runs", runs.ProjectRuns.as_view(), name="api-runs"),
    path("workspaces/<str:workspace>/runs", runs.Fleet.as_view(), name="api-fleet"),
    path(
        "repos/<str:workspace>/<str:project>/briefing",
        preview.PreviewBriefing.as_view(),
        name="api-preview",
    ),
    path(f"{PULL}/reviews", reviews.Reviews.as_view(), name="api-pull-reviews"),
    *work.endpoints,
    path("runs/<str:id>", runs.OneRun.as_view(), name="api-run"),
    path("runs/<str:id>/steps", runs.Steps.as_view(), name="api-steps"),
    path("runs/<str:id>/briefing", runs.RunBriefing.as_view(), name="api-briefing"),
    path("runs/<str:id>/report", control.Report.as_view(), name="api-report"),
    path("runs/<str:id>/stop", control.Stop.as_view(), name="api-stop"),
    path("runs/<str:id>/messages", control.Messages.as_view(), name="api-messages"),
    path("", include("agents.data.api")),
    path("", include("agents.chat.api")),
    path("", include("agents.retention.api")),
    path("", include("agents.export.api")),
    path("", include("agents.github.api")),
    path("", include("agents.memories.api")),
    path("", include("agents.setup.api.urls")),
    path("", include("agents.workflows.api.urls")),
]
