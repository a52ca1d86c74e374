import subprocess
import sys

from tests import CHECKOUT
from tests.server import Installation

WORKERS_IMPORTS = """
import sys
from config.cli import main
sys.argv = ["watchkeep", "version"]
main()
import config.management.commands.worker
from django.utils.module_loading import autodiscover_modules
autodiscover_modules("jobs")
print(*sys.modules)
import psycopg, redis
"""


def test_a_worker_does_without_the_large_libraries_that_it_does_not_use(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", WORKERS_IMPORTS],
        env=Installation(tmp_path).environment,
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert "sessions.jobs" in done.stdout.split()
    large = {"numpy", "onnxruntime", "psycopg", "redis", "rest_framework.serializers"}
    assert large & set(done.stdout.split()) == set()
