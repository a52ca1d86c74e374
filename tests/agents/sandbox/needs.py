import os

import pytest

from agents.sandbox import problem


def need_bubblewrap():
    if cause := problem():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(cause)
