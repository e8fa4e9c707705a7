"""The package as users get it, away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from pocketron.engines.tools import find_tool, run_tool

ROOT = Path(__file__).parent.parent
PIP = (sys.executable, "-m", "pip", "--quiet")


def built_wheel(folder):
    run_tool(*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    find_tool("git", "git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_demo_runs_once_installed(tmp_path, source):
    site = tmp_path / "site"
    run_tool(*PIP, "install", "--no-deps", "--no-build-isolation", "-t", site, source(tmp_path))
    installed = {path.name for path in site.iterdir() if not path.name.endswith("-info")}
    assert installed == {"bin", "pocketron", "pocketron_codegen", "pocketron_firmware"}
    # -S leaves out the link to the checkout. The dependencies come from the path.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    for argument, expected in ("--version", "pocketron 0."), ("demo", "same: 397 of your rows"):
        result = subprocess.run(
            [sys.executable, "-S", site / "bin" / "pocketron", argument],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": path},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        assert expected in result.stdout
