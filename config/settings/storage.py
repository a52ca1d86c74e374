"""The database, and what carries live updates, jobs and counters between processes."""

from config import environment
from config.settings.core import DATA_DIR, REQUEST_THREADS

DATABASES = {"default": environment.database(DATA_DIR, threads=REQUEST_THREADS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {  # holds only the counters of rate limits
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
HUEY = {
    "huey_class": "huey.SqliteHuey",
    "name": "watchkeep",
    "filename": str(DATA_DIR / "jobs.sqlite3"),
    "fsync": True,
    "results": False,
    "immediate": False,
}
