"""The database, and what carries live updates, jobs and counters between processes."""

from hashlib import sha256
from typing import Any

from config import environment
from config.settings.core import DATA_DIR, REQUEST_THREADS
from config.settings.security import SECRET_KEY

DATABASES = {"default": environment.database(DATA_DIR, threads=REQUEST_THREADS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.redis_url()
# Pub/sub ignores Redis's database numbers, so without this, installations would hear each other.
REDIS_PREFIX = f"watchkeep_{sha256(f'redis {SECRET_KEY}'.encode()).hexdigest()[:12]}"

HUEY: dict[str, Any] = {"name": "watchkeep", "results": False, "immediate": False}
if REDIS_URL:
    _cache, _layer = "workspaces.redis.cache.SharedCache", "workspaces.redis.layer.RedisLayer"
    HUEY |= {"huey_class": "workspaces.redis.queue.RedisHuey", "connection": {}}
else:
    _cache = "django.core.cache.backends.locmem.LocMemCache"
    _layer = "workspaces.live.layer.MemoryLayer"
    HUEY |= {
        "huey_class": "huey.SqliteHuey",
        "connection": {"filename": str(DATA_DIR / "jobs.sqlite3")},
    }

CHANNEL_LAYERS = {"default": {"BACKEND": _layer}}
CACHES = {  # holds only the counters of rate limits, and short-lived flags
    "default": {"BACKEND": _cache, "KEY_PREFIX": REDIS_PREFIX, "OPTIONS": {"MAX_ENTRIES": 50_000}}
}
