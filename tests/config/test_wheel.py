import subprocess
import sys
import zipfile

from tests import CHECKOUT

FOLDERS = ("agents", "billing", "config", "memory", "sessions", "templates", "workspaces")
KINDS = (".css", ".html", ".js", ".py", ".svg", ".yaml")


def test_the_wheel_holds_every_module_template_and_static_file(tmp_path):
    build = ["hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run([sys.executable, "-m", *build], cwd=CHECKOUT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")

    files = (file for folder in FOLDERS for file in (CHECKOUT / folder).rglob("*"))
    wanted = {file.relative_to(CHECKOUT).as_posix() for file in files if file.suffix in KINDS}
    assert set() < wanted <= set(zipfile.ZipFile(wheel).namelist())
