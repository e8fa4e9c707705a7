"""The manual's commands and snippets, word for word, among the files that they speak of.

Every block of code runs, unless NOT_RUN gives a reason. Its page's earlier blocks run before it.
"""

import re
import shlex
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import pocketron
from manual import PAGES, ROOT, blocks, run_shell, snippets
from pocketron.engines.interpreter import find_micropython
from pocketron.engines.tools import host_compiler, run_tool

TUTORIAL = ROOT / "docs/tutorial.md"
WITH_TESTS_OF_THEIR_OWN = TUTORIAL, ROOT / "examples/README.md"
NOT_CODE = "", "text", "json"

NOT_RUN = {
    r"python benchmarks/": "needs the benchmark's data; its script and options are looked for",
    r"(\w+=1 )?pytest ": "is part of this suite; its file is looked for",
    r"make ": "installs and runs this suite; its target is looked for",
    r"pocketron flash .*--board": "needs an Arduino; host/boards flashes an emulated one",
    r"pocketron playground": "serves until it is stopped; host/playground starts it",
    r"target_include_directories|idf_component_register": "needs a vendor's SDK",
}
STAND_INS = {
    r"^pocketron flash(?!.*--port)": r"\g<0> --port emulator",
    r"^pocketron record(?!.*--port)": r"\g<0> --port emulator:sensor --rows 10",
    r"\bCORE\b": "cortex-m0",
}

MICROPYTHON_AROUND = """
import beans, room
x = 100, 30
read_light = read_sound = lambda: 50
"""
C_AROUND = """
#include <string.h>
#include "beans.h"
#include "room.h"
#define read_light() 100
#define read_sound() 30
room_input_t x[] = {100, 30};
room_learner_t learner;
uint8_t slots[2][ROOM_STATE_BYTES];
int read_slot(void *_, int slot, uint32_t at, uint8_t *bytes, unsigned size) {
    return !memcpy(bytes, slots[slot] + at, size);
}
int write_slot(void *_, int slot, uint32_t at, const uint8_t *bytes, unsigned size) {
    return !memcpy(slots[slot] + at, bytes, size);
}
int erase_slot(void *_, int slot) { return !memset(slots[slot], 255, sizeof slots[slot]); }
"""

Y = np.array(["busy", "empty"] * 150)
X = np.random.default_rng(0).integers(60, size=(300, 2)) + np.outer(Y == "busy", [300, 40])


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")

    def write(name, text):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)

    rows = [f"{light},{sound},{label}\n" for (light, sound), label in zip(X, Y, strict=True)]
    for name in "room", "beans", "robot":
        write(f"{name}.csv", "light,sound,label\n" + "".join(rows[20:]))
    for name in "test", "new":
        write(f"{name}.csv", "light,sound,label\n" + "".join(rows[:20]))
    for label in "busy", "empty":
        samples = "".join(f"{light},{sound}\n" for light, sound in X[label == Y])
        write(f"logs/{label}.csv", samples * 4)
        write(f"gestures/{label}.csv", re.sub(r"(.*\n){15}", "\\g<0>\n", samples))
    write("messages.csv", "body,label\n" + "".join(f"{label} now,{label}\n" for label in Y[:20]))
    write("sensor/main.py", "for n in range(20): print(n % 3, n % 5)")

    run_shell("pocketron train room.csv --spare-classes 1 -o room.json", folder)
    room = pocketron.load(folder / "room.json")
    for target in "c", "micropython":
        for name in "room", "beans":
            room.export(target, folder / "out", name)
    for lessons, device in enumerate(["hall", "attic", "cellar"], 1):
        room.export("micropython", folder / device, "room")
        teach = f"import room\nfor _ in range({lessons}): room.learn((9, 9), 0)\nroom.save()"
        run_tool(find_micropython(), "-c", teach, cwd=folder / device)
    shutil.copy(folder / "cellar/room.state0", folder / "cellar.bin")
    return folder


def run_commands(script, folder):
    for pattern, stand_in in STAND_INS.items():
        script = re.sub(pattern, stand_in, script, flags=re.MULTILINE)
    run_shell(script, folder, HOME=str(folder))


def run_python(code, folder, names):
    if re.search(r"\b(room|beans)\.\w+\(", code) and "pocketron" not in code:
        run_tool(find_micropython(), "-c", MICROPYTHON_AROUND + code, cwd=folder / "out")
    else:
        exec(code, names)


def run_c(code, folder):
    (folder / "out/main.c").write_text(f"{C_AROUND}int main(void) {{\n{code}return 0;\n}}\n")
    run_tool(*host_compiler(), "-std=c99", "-Werror", "main.c", cwd=folder / "out")
    run_tool(folder / "out/a.out")


def is_run(line):
    return not any(re.match(pattern, line) for pattern in NOT_RUN)


def to_run(page):
    for language, text in blocks(page):
        code = "".join(filter(is_run, text.splitlines(keepends=True)))
        if code.strip() and language not in NOT_CODE:
            yield language, code


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(to_run(page)) and page not in WITH_TESTS_OF_THEIR_OWN],
    ids=lambda page: page.name,
)
def test_every_snippet_on_a_page_runs(page, project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path, dirs_exist_ok=True))
    python = partial(run_python, names={"pocketron": pocketron, "X": X, "y": Y})
    runners = {"sh": run_commands, "console": run_commands, "python": python, "c": run_c}
    for language, code in to_run(page):
        assert language in runners, f"nothing runs {language}: add a runner, or a reason"
        runners[language](code, tmp_path)


def test_what_is_not_run_at_least_exists(command):
    lines = [line for page in PAGES for _, text in blocks(page) for line in text.splitlines()]
    assert all(any(re.match(pattern, line) for line in lines) for pattern in NOT_RUN)
    for line in (line for line in lines if not is_run(line)):
        program, *words = shlex.split(re.sub(r"^\w+=1 ", "", line))
        options = set(re.findall(r"--[\w-]+", line))
        if program == "pocketron":
            assert options <= set(command(words[0], "--help", COLUMNS="200").stdout.split()), line
        elif program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text(), line
        elif program in ("python", "pytest"):
            assert (ROOT / words[0]).exists(), line
            if options and program == "python":
                usage = run_tool(sys.executable, ROOT / words[0], "--help")
                assert all(option in usage for option in options), line


def test_the_tutorial_records_trains_flashes_teaches_and_pulls(tmp_path):
    find_micropython()
    (start,) = snippets(TUTORIAL, "console")
    _, *arguments = start.splitlines()[0].split()
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as board:
        try:
            script = "".join(snippets(TUTORIAL, "sh"))
            printed = run_shell(script, tmp_path, PORT=board.stdout.readline().strip())
        finally:
            board.terminate()
    assert re.search(r"(?is)the board gives the same answers.*before: busy.*after: empty", printed)
    assert (tmp_path / "out/room.h").exists()
    assert {language for language, _ in blocks(TUTORIAL)} == {"console", "sh"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
