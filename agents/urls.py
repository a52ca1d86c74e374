from django.urls import include, path

from agents.mcp.view import Mcp
from agents.views import alerts, lists, preview, runs, sessions
from agents.work import urls as work

urlpatterns = [
    path("mcp", Mcp.as_view(), name="mcp"),
    path("w/<str:workspace>/fleet/", lists.fleet, name="fleet"),
    path("w/<str:workspace>/alerts/", alerts.alert_list, name="alerts"),
    path("w/<str:workspace>/alerts/<int:alert>/dismiss/", alerts.dismiss, name="dismiss-alert"),
    path("p/<str:workspace>/<str:project>/", lists.at_work, name="at-work"),
    path("runs/<uuid:run>/", runs.run_page, name="run"),
    path("runs/<uuid:run>/stop/", runs.stop, name="stop-run"),
    path("runs/<uuid:run>/message/", runs.message, name="message-run"),
    path("runs/<uuid:run>/plan/", runs.plan, name="settle-plan"),
    path("sessions/<uuid:session>/", sessions.session_page, name="session"),
    path(
        "p/<str:workspace>/<str:project>/memory/preview/",
        preview.preview_page,
        name="project-preview",
    ),
    *work.pages,
    path("", include("agents.chat.pages.urls")),
    path("", include("agents.data.views")),
    path("", include("agents.export.views")),
    path("", include("agents.github.views")),
    path("", include("agents.machines.views")),
    path("", include("agents.memories.views")),
    path("", include("agents.overview.urls")),
    path("", include("agents.retention.views")),
    path("", include("agents.setup.views")),
    path("", include("agents.uploads.views")),
    path("", include("agents.workflows.pages.urls")),
]
