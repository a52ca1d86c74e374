"""Logs and metrics: see docs/monitoring.md."""

import os

from django.core.exceptions import ImproperlyConfigured

from config import environment

# There is no "debug", at which libraries write the bodies of requests.
_level = os.environ.get("WATCHKEEP_LOG_LEVEL", "").strip().upper() or "WARNING"
if _level not in ("INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured(
        f"WATCHKEEP_LOG_LEVEL must be info, warning or error, not {_level.lower()!r}."
    )

ACCESS_LOG = environment.switch("WATCHKEEP_ACCESS_LOG")
LOGGING_CONFIG = "config.logs.capture.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"screened": {"()": "config.logs.lines.Formatter"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "stream": "ext://sys.__stderr__",
            "formatter": "screened",
        }
    },
    "root": {"handlers": ["stderr"], "level": _level},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # its warnings are each 4xx, by path
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # it names the wrong setting
        "watchkeep.access": {"level": "INFO"},
    },
}

METRICS_TOKEN = os.environ.get("WATCHKEEP_METRICS_TOKEN", "").strip()  # "": there are no metrics
if 0 < len(METRICS_TOKEN) < 16:
    raise ImproperlyConfigured("WATCHKEEP_METRICS_TOKEN must have at least 16 characters.")
