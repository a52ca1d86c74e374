import subprocess
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def test_the_wheel_holds_every_template_and_static_file(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")

    wanted = [*CHECKOUT.glob("templates/**/*.html"), *CHECKOUT.glob("workspaces/static/**/*.*")]
    wanted += CHECKOUT.glob("agents/workflows/examples/*.yaml")
    assert wanted
    assert {file.relative_to(CHECKOUT).as_posix() for file in wanted} <= set(
        zipfile.ZipFile(wheel).namelist()
    )
