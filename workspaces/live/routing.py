from django.urls import re_path

from workspaces.live.consumers import Nowhere, Watcher

sockets = [
    re_path(r"^live/(?P<workspace>[\w.-]+)$", Watcher.as_asgi(), name="live-workspace"),
    re_path(
        r"^live/(?P<workspace>[\w.-]+)/(?P<project>[\w.-]+)(?:/(?P<topic>[0-9a-f-]{36}))?$",
        Watcher.as_asgi(),
        name="live-project",
    ),
    re_path(r"", Nowhere.as_asgi(), name="live-nowhere"),
]
