"""Writes a team's year straight into a database: `python -m benchmarks.data.rows SESSIONS`."""

import sys

import django

django.setup()

from benchmarks.data.rows.year import store_year  # noqa: E402

store_year(int(sys.argv[1]))
