"""The fast kernels on 32-bit cores, whose faults the Unix port hides, and the choice among them."""

from dataclasses import replace

import numpy as np
import pytest

from compilers import RELEASES, mpy_cross
from devices import exported, run_micropython
from fronts import text_program, window_program
from learners import with_directions
from pocketron.engines import reference
from pocketron.engines.emulated_board.board import FRONT_SOURCE, Board
from pocketron.engines.emulated_board.kernels import Kernels
from pocketron.engines.emulated_board.mpy import machine_code
from pocketron.engines.emulation.machine import Fault
from pocketron.engines.emulation.unicorn_core import UnicornCore
from pocketron.engines.tools import EngineFailed, run_tool, scratch
from pocketron.engines.trial import Export, Trial
from pocketron.reference.forward import device_readings
from pocketron.verifying.verify import first_difference, make_trial
from pocketron_codegen.program import Dense, Scale
from programs import ROOM, random_program
from test_conformance import SHAPES


def dark(features, classes, hidden=(), input_type="int32", shared=True):
    """A model whose readings rest at 0, as an image's do."""
    program = random_program(features, features, classes, hidden, input_type, shared, base=0)
    shift, exponent = (16, 3) if input_type == "float" else (8, 0)
    spans = [200 + (0 if shared else j) for j in range(features)]
    scales = tuple(Scale(0, span, ((128 << shift) - 1) // span, exponent) for span in spans)
    return replace(program, stage=replace(program.stage, scales=scales, shift=shift))


PROGRAMS = {
    **{
        name: random_program(seed, features, classes, **options)
        for seed, (name, (features, classes, options)) in enumerate(SHAPES.items())
    },
    "dark image": dark(108, 10),
    "dark image under a layer": dark(53, 3, [(23, "relu")]),
    "dark and odd": dark(51, 19),
    "dark counts": dark(50, 4, shared=False),
    "dark floats": dark(50, 6, input_type="float", shared=False),
    "damped": with_directions(random_program(5, 35, 3), 3),
    "damped to the limit": with_directions(random_program(7, 5, 3, [(9, "relu")]), 4),
    "long layers": random_program(11, 97, 9, [(60, "sign"), (49, "relu")], "float"),
}


def assert_conforms(board, program, rows=slice(None)):
    """On extreme readings, and then learning from the same with many of them at 0."""
    trial = make_trial(program, None, mixed=15)
    random = np.random.default_rng(0)
    resting = random.random(trial.lessons.shape) < random.random((len(trial.lessons), 1))
    sparse = np.where(resting, 0, trial.lessons).astype(trial.lessons.dtype)
    trial = Trial(trial.questions[rows], sparse[rows][::2], trial.classes[rows][::2])
    export = Export(program)
    expected = reference.run(export, trial)
    assert first_difference(program, trial, expected, board(export, trial)) is None
    assert expected.updated.any()


@pytest.mark.parametrize("core", ["cortex-m0", "cortex-m4"])
@pytest.mark.parametrize("shape", PROGRAMS)
def test_thumb_conforms(shape, core):
    assert_conforms(Board(core, "thumb"), PROGRAMS[shape])


@pytest.mark.parametrize("outputs", range(1, 11))
def test_thumb_conforms_with_each_number_of_sums(outputs):
    program = random_program(outputs, 5, 10 + outputs, [(outputs, "sign")])
    assert_conforms(Board("cortex-m0", "thumb"), program)


@pytest.mark.parametrize("release", RELEASES)
def test_every_release_assembles_the_same_thumb(release):
    source = exported(PROGRAMS["deep"], "micropython")["room_thumb.py"]
    for core in "cortex-m0", "cortex-m4":
        assert machine_code(source, core, mpy_cross(release)) == machine_code(source, "cortex-m0")


class DeepStack(UnicornCore):
    """PyPI's builds of 1.24 and 1.25 give even an empty RV32 function a frame of over 300 MB.

    That would crash a board. Memory at the frame's far end lets the rest of their code be checked.
    """

    def __init__(self, core, code):
        super().__init__(core, code)
        self.engine.mem_map(0x08E0_0000, 1 << 20)


FRONTS = {
    "floats": window_program(1, 8, 3, input_type="float"),
    "recordings": window_program(4, 8, None, bits=12),
    "text": text_program(6, 64, 3),
}


@pytest.mark.parametrize(
    ("release", "core"),
    [
        (release, core)
        for release in RELEASES
        for core in ("cortex-m0", "cortex-m4", "rv32")
        if (release, core) != ("1.23", "rv32")  # which came with 1.24
    ],
)
def test_viper_conforms_as_each_release_compiles_it(release, core, monkeypatch):
    if core == "rv32" and release in ("1.24", "1.25"):
        monkeypatch.setattr("pocketron.engines.emulated_board.kernels.UnicornCore", DeepStack)
    rows = slice(list(RELEASES).index(release) % 3, None, 3)  # the releases share them out
    for program in PROGRAMS.values():
        assert_conforms(Board(core, "viper", mpy_cross(release)), program, rows)
    for program in FRONTS.values():
        export, trial = Export(program), make_trial(program, None, mixed=2)
        found = Board(core, "viper", mpy_cross(release))(export, trial)
        assert first_difference(program, trial, reference.run(export, trial), found) is None


@pytest.mark.parametrize("release", RELEASES)
def test_viper_compiles_to_the_esp32_s_xtensa_code(release):
    fronts = window_program(0, 32, 8), window_program(0, 32, None, bits=12), text_program(0, 64, 3)
    for program in *PROGRAMS.values(), *fronts:
        files = exported(program, "micropython")
        quoted = FRONT_SOURCE.findall(files["room.py"])
        assert len(quoted) == (program in fronts)
        for source in quoted + ([] if program.text else [files["room_viper.py"]]):
            with scratch({"kernels.py": source}) as folder:
                run_tool(mpy_cross(release), "-march=xtensawin", "kernels.py", cwd=folder)
                assert (folder / "kernels.mpy").read_bytes()[2] >> 2 == 10  # its architecture


@pytest.mark.parametrize("kind", ["thumb", "viper"])
def test_a_tie_goes_to_the_lowest_index(kind):
    program = replace(ROOM, head=Dense(((1, 1), (5, 5), (5, 5)), (0, 0, 0)))
    trial = Trial.asking(device_readings(program.stage, [[200, 100]]))
    assert Board("cortex-m0", kind)(Export(program), trial).classes.tolist() == [1]


@pytest.mark.parametrize("architecture", ["rv32imc", "xtensa", "xtensawin", "x64"])
def test_thumb_does_not_compile_for_another_chip(architecture):
    """mpy-cross takes the decorator for the chip's own assembler, and must refuse the rest."""
    refused = pytest.raises(EngineFailed, match="SyntaxError")
    with scratch(exported(ROOM, "micropython")) as folder, refused:
        run_tool(mpy_cross("1.29"), f"-march={architecture}", "room_thumb.py", cwd=folder)


@pytest.mark.parametrize(
    ("line", "fault"), [("str(r0, [r0, 4])", "outside"), ("mov(r9, r0)", "register")]
)
def test_the_emulated_board_notices_damage_to_the_interpreter(line, fault):
    source = f"@micropython.asm_thumb\ndef damage(r0):\n    {line}\n"
    kernels = Kernels("cortex-m0", "thumb", machine_code(source, "cortex-m0"))
    with pytest.raises(Fault, match=fault):
        kernels.call(0, [bytearray(4)])


STATE = "import room; print(room.KERNEL); print(room._weights, room._levels, room._work)"


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("s1 = row[1] * int(v) + s1", "s1 = row[0] * int(v) + s1"),
        ("clipped += 1", "pass"),
        ("down[0] = weight", "pass"),
        ("0 - size", "size"),
    ],
)
def test_kernels_that_answer_wrongly_are_passed_over(sound, broken):
    files = exported(PROGRAMS["shared floats"], "micropython")
    kernel, state = run_micropython(files, STATE).splitlines()
    assert kernel == "viper"
    spoiled = {name: text.replace(sound, broken) for name, text in files.items()}
    assert run_micropython(spoiled, STATE).splitlines() == ["bytecode", state]


@pytest.mark.parametrize(
    ("front", "sound", "broken"),
    [
        ("floats", "clipped += 1", "pass"),
        ("floats", "value - low", "value - low + 999"),
        ("floats", "first + t * step", "t"),
        ("floats", "result += s[at + t]", "result += s[at + 0]"),
        ("floats", "least = s[at + t]", "pass"),
        ("recordings", "most = s[at + t]", "pass"),
        ("recordings", "else 0 - distance", "else 0"),
        ("recordings", "else 0 - change", "else 0"),
        ("recordings", "same += 1", "pass"),
        ("recordings", "before = last", "pass"),
        ("recordings", "whole += 32", "pass"),
        ("text", "byte += 32", "pass"),
        ("text", "byte = 48", "pass"),
        ("text", "levels[value] = level", "levels[value + 0] = 130"),
        ("text", "weight if weight > 0 else 0", "0"),
    ],
)
def test_a_windows_or_a_texts_viper_that_answers_wrongly_is_passed_over(front, sound, broken):
    script = "import room; print(room._is_viper); print(room._weights, room._levels, room._work)"
    files = exported(FRONTS[front], "micropython")
    is_viper, state = run_micropython(files, script).splitlines()
    assert is_viper == "True"
    miscompiled = f"exec(_source.replace({sound!r}, {broken!r}), _front)"
    files["room.py"] = files["room.py"].replace("exec(_source, _front)", miscompiled)
    assert run_micropython(files, script).splitlines() == ["False", state]


def test_the_check_leaves_the_model_as_exported():
    files = exported(PROGRAMS["deep"], "micropython")
    checked = run_micropython(files, STATE).splitlines()
    del files["room_viper.py"]
    assert run_micropython(files, STATE).splitlines() == ["bytecode", checked[1]]


@pytest.mark.parametrize("shape", ["dark image under a layer", "deep", "long layers"])
def test_the_single_file_holds_the_same_machine_code(shape):
    files = exported(PROGRAMS[shape], "micropython")
    single = exported(PROGRAMS[shape], "micropython", single_file=True)
    for kind in "thumb", "viper":
        source = single["room.py"].split(f'"{kind}": """')[1].split('"""')[0]
        apart = files[f"room_{kind}.py"]
        assert machine_code(source, "cortex-m0") == machine_code(apart, "cortex-m0")
