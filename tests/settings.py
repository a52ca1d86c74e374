"""The real settings, on a throwaway data folder. DATABASE_URL still chooses the database."""

import atexit
import os
import shutil
import tempfile
import uuid
from unittest.mock import patch

for name in [name for name in os.environ if name.startswith("WATCHKEEP_")]:
    del os.environ[name]
os.environ["WATCHKEEP_DATA_DIR"] = tempfile.mkdtemp(prefix="watchkeep-tests-")
atexit.register(shutil.rmtree, os.environ["WATCHKEEP_DATA_DIR"], ignore_errors=True)

with patch.dict(os.environ, REDIS_URL=""):  # it is for the real servers that tests start
    from config.settings import *  # noqa: F403
    from config.settings import DATA_DIR, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that tests with threads meet the same locking as the server.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 2_000  # one connection makes them all
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_{uuid.uuid4().hex}"}  # runs can share a server
