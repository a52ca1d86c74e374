import os
import shutil

import pytest

from tests.server import CHECKOUT

PLACES = [os.environ.get("PATH", ""), "/usr/sbin", str(CHECKOUT / ".tools" / "bin")]


def give_up(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name):
    return shutil.which(name, path=os.pathsep.join(PLACES)) or give_up(f"{name} is not installed")
