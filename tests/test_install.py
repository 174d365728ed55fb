"""The built package, outside the checkout."""

import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support import CHECKOUT

pytestmark = pytest.mark.slow


def test_the_wheel_holds_every_file_and_serves_the_site(tmp_path, new_stack):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = set(wheel.namelist())
    for folder in ("arena", "evolution", "ratings", "templates"):
        for path in (CHECKOUT / folder).rglob("*.*"):
            if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith("."):
                name = path.relative_to(CHECKOUT).as_posix()
                assert (f"arena/{name}" if folder == "templates" else name) in packed

    stack = new_stack(PYTHONPATH=str(tmp_path / "installed"))
    stack.entry = [sys.executable, "-m", "arena"]
    stack.start(command="web")
    assert "Leaderboards" in httpx.get(stack.url).text
    for address in ("/static/arena/css/site.css", "/static/admin/css/base.css", "/leaderboards/tic-tac-toe/"):
        assert httpx.get(stack.url + address).status_code == 200
