import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("folder", "above"), [("codegen", "pocketron"), ("firmware", "pocketron(_codegen)?")]
)
def test_imports_go_one_way(folder, above):
    sources = {file: file.read_text() for file in (ROOT / folder).rglob("*.py")}
    assert len(sources) > 10
    pattern = re.compile(rf"(?m)^\s*(from|import) {above}\b")
    assert [file for file, text in sources.items() if pattern.search(text)] == []


def test_the_folders_of_the_host_import_each_other_one_way():
    host, needs = ROOT / "host/pocketron", defaultdict(set)
    for file in host.rglob("*.py"):
        part = file.relative_to(host).parts[0].removesuffix(".py")
        needs[part] |= set(re.findall(r"from pocketron(?:\.| import )(\w+)", file.read_text())) - {
            part
        }
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("data") < order.index("training") < order.index("cli")
