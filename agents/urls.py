from django.urls import include, path

from agents.mcp.view import Mcp
from agents.views import (
    alerts,
    approval,
    data,
    lists,
    machines,
    memories,
    preview,
    runs,
    sessions,
    uploads,
)
from agents.work import urls as work

urlpatterns = [
    path("mcp", Mcp.as_view(), name="mcp"),
    path("", include("agents.retention.views")),
    path("connect/<str:code>/", approval.approve, name="approve-machine"),
    path("w/<str:workspace>/machines/", machines.machine_list, name="machines"),
    path(
        "w/<str:workspace>/machines/<uuid:machine>/revoke/", machines.revoke, name="revoke-machine"
    ),
    path(
        "p/<str:workspace>/<str:project>/sessions/upload/", uploads.upload, name="upload-sessions"
    ),
    path("w/<str:workspace>/settings/data/", data.workspace_data, name="workspace-data"),
    path("w/<str:workspace>/agents/<int:agent>/delete/", data.delete_agent, name="delete-agent"),
    path("p/<str:workspace>/<str:project>/data/", data.project_data, name="project-data"),
    path("p/<str:workspace>/<str:project>/delete/", data.delete_project, name="delete-project"),
    path("w/<str:workspace>/fleet/", lists.fleet, name="fleet"),
    path("w/<str:workspace>/alerts/", alerts.alert_list, name="alerts"),
    path("w/<str:workspace>/alerts/<int:alert>/dismiss/", alerts.dismiss, name="dismiss-alert"),
    path("p/<str:workspace>/<str:project>/", lists.at_work, name="at-work"),
    path("runs/<uuid:run>/", runs.run_page, name="run"),
    path("runs/<uuid:run>/stop/", runs.stop, name="stop-run"),
    path("runs/<uuid:run>/message/", runs.message, name="message-run"),
    path("runs/<uuid:run>/plan/", runs.plan, name="settle-plan"),
    *work.pages,
    path("sessions/<uuid:session>/", sessions.session_page, name="session"),
    path("memories/<uuid:memory>/", memories.memory_page, name="memory"),
    path(
        "p/<str:workspace>/<str:project>/memory/preview/",
        preview.preview_page,
        name="project-preview",
    ),
    path("", include("agents.chat.pages.urls")),
    path("", include("agents.export.views")),
    path("", include("agents.github.views")),
    path("", include("agents.overview.urls")),
    path("", include("agents.setup.views")),
    path("", include("agents.workflows.pages.urls")),
]
