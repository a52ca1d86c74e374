import os
import shutil

from tests import CHECKOUT
from tests.services import give_up

PLACES = [os.environ.get("PATH", ""), "/usr/sbin", str(CHECKOUT / ".tools" / "bin")]


def program(name):
    return shutil.which(name, path=os.pathsep.join(PLACES)) or give_up(f"{name} is not installed")
