"""The ASGI application: static files, then pages and the API, with sockets beside them."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)  # which the imports below need

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402
from django.conf import settings  # noqa: E402
from django.contrib.staticfiles.finders import AppDirectoriesFinder  # noqa: E402
from servestatic import ServeStaticASGI  # noqa: E402

from config.handler import PooledHandler  # noqa: E402
from config.logs.capture import hear_twisted  # noqa: E402
from workspaces.live.routing import sockets  # noqa: E402

hear_twisted()

# Static files are served from where they are installed, so there is nothing to collect.
http = ServeStaticASGI(PooledHandler())
for storage in AppDirectoriesFinder().storages.values():
    http.add_files(storage.path(""), prefix=settings.STATIC_URL)

application = ProtocolTypeRouter(
    {
        "http": http,
        "websocket": AllowedHostsOriginValidator(CookieMiddleware(URLRouter(sockets))),
    }
)
