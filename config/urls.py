from django.urls import include, path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from config.health import healthz
from config.metrics.view import metrics
from workspaces.console.site import console

schema = SpectacularAPIView.as_view(
    renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
)
api_docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_docs.html")

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("admin/", console.urls),
    path("api/v1/schema", schema, name="api-schema"),
    path("api/v1/docs", api_docs, name="api-docs"),
    path("api/v1/", include("agents.api.urls")),
    path("api/v1/", include("memory.api.urls")),
    path("api/v1/", include("sessions.api.urls")),
    path("", include("agents.urls")),
    path("", include("billing.urls")),
    path("", include("memory.urls")),
    path("", include("sessions.urls")),
    path("", include("workspaces.urls")),
]

handler400 = "workspaces.web.errors.bad_request"
handler404 = "workspaces.web.errors.not_found"
handler500 = "workspaces.web.errors.server_error"
