"""Running what the docs tell users to type."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from pocketron.engines.interpreter import find_micropython

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    """Each fenced block's language and text. One with no language may still hold commands."""
    for language, text in re.findall(r"(?ms)^ *```(\S*)\n(.*?)^ *```", page.read_text()):
        if commands := re.findall(r"(?m)^\$ (.*\n)", text):
            yield "console", "".join(commands)
        elif not language and re.search(r"(?m)^(pocketron|python|pytest|pip|make) ", text):
            yield "sh", dedent(text)
        else:
            yield language, dedent(text)


def snippets(page, language):
    return [text for kind, text in blocks(page) if kind == language]


def run_shell(script, folder, **environment):
    path = [str(Path(sys.executable).parent), str(find_micropython().parent), os.environ["PATH"]]
    result = subprocess.run(
        ["bash", "-euc", script],
        cwd=folder,
        env={**os.environ, "PATH": os.pathsep.join(path), **environment},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
