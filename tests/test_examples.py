"""The commands in examples/README.md, word for word."""

import re
import shutil

import pytest

from manual import ROOT, blocks, run_shell, snippets

EXAMPLES = ROOT / "examples"
ANSWERS = {
    "gesture": r"swipe\ncircle\nshake\n",
    "fault": r"healthy: \d+%\nworn bearing: \d+%\nunbalanced: \d+%\n",
    "spam": r"ham\nspam\nham\nspam\n",
}


def test_every_block_is_one_of_these_examples():
    assert [text.split()[1] for _, text in blocks(EXAMPLES / "README.md")] == list(ANSWERS)


@pytest.mark.parametrize("name", ANSWERS)
def test_micropython_and_c_give_the_same_right_answers(name, tmp_path):
    shutil.copytree(EXAMPLES / name, tmp_path / name)
    (script,) = (each for each in snippets(EXAMPLES / "README.md", "sh") if f"cd {name}\n" in each)
    assert re.search(rf"\n({ANSWERS[name]})\1$", run_shell(script, tmp_path))
