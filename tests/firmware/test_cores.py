"""The tuned kernels, at every width of pass and under every compiler and level."""

from dataclasses import replace

import numpy as np
import pytest

from devices import STRICT
from fronts import window_program
from learners import with_directions, with_spares
from pocketron.engines import emulated, reference
from pocketron.engines.emulation.building import TOOLCHAINS, build
from pocketron.engines.host_c import driver_source
from pocketron.engines.tools import find_tool, run_tool, scratch
from pocketron.engines.trial import Answers, Export
from pocketron.profiling import build_header
from pocketron.verifying.verify import first_difference, make_trial
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options
from pocketron_codegen.program import Dense, InputStage, Scale
from programs import random_program

on_every_core = pytest.mark.parametrize("core", CORES)
NETWORK = random_program(4, 23, 7, [(11, "relu"), (6, "relu")])
CLANG = {
    "cortex-m0": ("--target=thumbv6m-none-eabi",),
    "cortex-m4": ("--target=thumbv7em-none-eabihf", "-mcpu=cortex-m4"),
    "rv32": ("--target=riscv32-unknown-elf", "-march=rv32imc", "-mno-relax"),
}

BUSY_CALLER = """
#include "model.h"
int next(void);
int twice(model_learner_t *learner, const model_input_t *x, int k) {
    int before = model_learner_predict(learner, x);
    model_learner_learn(learner, x, k);
    return before;
}
int busy(model_learner_t *learner, const model_storage_t *storage, const model_input_t *x) {
    int a = next(), b = next(), c = 0;
    model_learner_init(learner);
    for (model_learner_load(learner, storage); next(); x += MODEL_FEATURES) {
#ifdef MODEL_CHANNELS
        static model_stream_t stream;
        a += model_stream_push(&stream, (const model_sample_t *)x);
#endif
        c += a * model_predict(x);
        b += model_learner_predict(learner, x);
        a += model_learner_learn(learner, x, c);
    }
    return a + b + c + model_learner_save(learner, storage);
}
"""


def assert_conforms(program, core, /, *flags, run=emulated.run, **options):
    export = Export(program, Options(**{"core": core, **options}))
    trial = make_trial(program, None, mixed=12)
    found = run(core, export, trial, (*flags, *STRICT))
    assert first_difference(program, trial, reference.run(export, trial), found) is None


def run_with_clang(core, export, trial, flags):
    driver = driver_source(export, "driver_mailbox.c")
    with scratch({**export.sources("c"), "driver.c": driver}) as folder:
        clang = find_tool("clang", "clang"), *CLANG[core], "-ffreestanding", "-fshort-enums"
        run_tool(*clang, *flags, "-c", "driver.c", cwd=folder)
        files = {"driver.o": (folder / "driver.o").read_bytes()}
    image = build(core, files, ["converse"], ["-lc"] if "cortex" in core else [])
    answers = image.start().converse(image.symbols["converse"], trial.requests())
    return Answers.parse(answers, export.program, trial)


def with_scales(input_type, scales, shift, base):
    stage = InputStage(input_type, tuple(scales), shift, base)
    return replace(random_program(1, len(scales), 3), stage=stage)


@on_every_core
@pytest.mark.parametrize("flags", ["-O0 -std=c99", "-O2", "-Os -flto", "-O3"])
def test_each_level_of_gcc_is_right(core, flags):
    assert_conforms(NETWORK, core, *flags.split())


@pytest.mark.parametrize("core", CLANG)
@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
def test_each_level_of_clang_is_right(core, level):
    assert_conforms(NETWORK, core, level, run=run_with_clang)


@pytest.mark.parametrize("core", ["cortex-m0", "cortex-m4"])
@pytest.mark.parametrize(
    "program",
    [
        random_program(4, 16, 10),
        with_spares(with_directions(random_program(1, 65, 5, input_type="float"), 2), 2),
        with_scales("uint8", [Scale(3, 200, 163)] * 40, 8, 0),
        window_program(1, 21, 7),
    ],
    ids=["linear", "spares", "image", "window"],
)
def test_a_caller_with_many_calls_and_live_values_builds_without_the_c_library(core, program):
    toolchain = TOOLCHAINS[core]
    gcc = find_tool(toolchain.compiler, toolchain.package), *toolchain.flags, "-O3"
    clang = find_tool("clang", "clang"), *CLANG[core], "-O2"
    files = {**Export(program, Options(core=core)).sources("c"), "main.c": BUSY_CALLER}
    with scratch(files) as folder:
        for compiler in gcc, clang:
            run_tool(*compiler, *STRICT, "-c", "main.c", cwd=folder)
            assert "mem" not in run_tool("arm-none-eabi-nm", "-u", "main.o", cwd=folder)


@on_every_core
def test_it_is_also_c_plus_plus(core):
    toolchain = TOOLCHAINS[core]
    export = Export(NETWORK, Options(core=core))
    driver = driver_source(export, "driver_mailbox.c")
    with scratch({**export.sources("c"), "driver.cpp": driver}) as folder:
        compiler = find_tool(toolchain.compiler, toolchain.package), *toolchain.flags
        flags = "-std=c++11", "-Os", "-c", *STRICT
        assert run_tool(*compiler, *flags, "driver.cpp", cwd=folder) == ""


@on_every_core
@pytest.mark.parametrize("options", [{"core": "any"}, {"optimize": "size"}], ids=["any", "size"])
def test_the_portable_and_the_small_header_are_right(core, options):
    assert_conforms(NETWORK, core, "-Os", **options)


@on_every_core
def test_every_width_of_pass_is_right(core):
    hidden = [(outputs, "sign") for outputs in (1, 2, 3, 4, 5, 8, 9, 13, 15, 70, 131)]
    for layers in hidden[::-1][:6], hidden[4::-1]:
        assert_conforms(random_program(6, 9, 3, layers), core, "-Os")


@on_every_core
@pytest.mark.parametrize("features", [258, 520, 521])
def test_sums_at_the_edge_of_24_bits_are_right(core, features):
    """127 * 127 * 520 is just below 2**23, and one input more needs another kernel."""
    rows = [(127,) * features, (-127,) * features] * 3
    program = random_program(1, features, 6, shared=True, input_type="int8")
    base = 0 if features == 258 else -127
    stage = InputStage("int8", (Scale(base, 127 - base, 1),) * features, 0, base)
    head = Dense(tuple(rows), tuple(np.arange(6).tolist()))
    assert_conforms(replace(program, stage=stage, head=head), core, "-Os")


@pytest.mark.parametrize("core", ["cortex-m0", "avr"])
@pytest.mark.parametrize(
    ("input_type", "features", "shift", "shared"),
    [
        ("int32", 8, 16, False),
        ("int32", 5, 8, False),
        ("int32", 6, 0, False),
        ("int32", 3, 16, True),
        ("int16", 4, 16, False),
        ("uint16", 4, 8, True),
        ("int8", 4, 8, False),
        ("uint8", 4, 16, True),
    ],
)
def test_each_kind_of_integer_stage_is_right(core, input_type, features, shift, shared):
    programs = (random_program(n, features, 3, (), input_type, shared) for n in range(100))
    assert_conforms(next(each for each in programs if each.stage.shift == shift), core, "-Os")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("lowest", [-97, -98])
def test_the_float_stage_of_the_cortex_m4_is_right_up_to_its_lowest_exponent(level, lowest):
    program = random_program(5, 27, 3, input_type="float")
    scales = tuple(replace(s, exponent=max(s.exponent, lowest)) for s in program.stage.scales)
    assert min(scale.exponent for scale in scales) == lowest
    assert_conforms(
        replace(program, stage=replace(program.stage, scales=scales)), "cortex-m4", level
    )


@pytest.mark.parametrize(
    ("input_type", "shift", "spans", "furthest"),
    [
        ("int32", 16, (510, 65_535), 2**15 - 1),
        ("int32", 16, (509, 65_535), 2**15 - 1),
        ("int32", 16, (510, 65_536), 2**15 - 1),
        ("int32", 22, (1, 65_535), 2**15),
        ("int16", 8, (1, 9000), 20_000),
        ("int8", 0, (1, 20), 100),
        ("float", 16, (510, 65_535), 2**23 - 5),
        ("float", 16, (510, 65_535), 2**23),
        ("float", 16, (509, 65_535), 2**20),
    ],
)
def test_each_packing_of_the_cortex_m4_s_scales_is_right(input_type, shift, spans, furthest):
    """On both sides of each limit to what a part of a word holds."""
    random, exponents = np.random.default_rng(0), (-3, 20) if input_type == "float" else (0, 0)
    columns = (
        random.permutation(np.linspace(*ends, 13, dtype=int)).tolist()
        for ends in ((-furthest, furthest), spans, exponents)
    )
    scales = [
        Scale(low, span, ((255 << shift) - 1) // span, exponent)
        for low, span, exponent in zip(*columns, strict=True)
    ]
    assert_conforms(with_scales(input_type, scales, shift, -127), "cortex-m4", "-Os")


@pytest.mark.parametrize(
    ("input_type", "features", "low", "span"),
    [("int32", 67, 0, 16), ("uint8", 40, 0, 255), ("int16", 15, -5, 1000), ("int8", 24, -128, 127)],
)
def test_the_cortex_m4_s_stage_for_images_is_right(input_type, features, low, span):
    scales = [Scale(low, span, (2**15 - 1) // span)] * features
    assert_conforms(with_scales(input_type, scales, 8, 0), "cortex-m4", "-O0")


@pytest.mark.parametrize(
    ("program", "level"),
    [
        (window_program(1, 21, 7, input_type="float"), "-O2"),
        (window_program(2, 18, None), "-O0"),
        (window_program(3, 20, 9, bits=12), "-Os"),
    ],
    ids=["8 bits", "recordings", "12 bits"],
)
def test_the_cortex_m4_s_measures_are_right(program, level):
    assert_conforms(program, "cortex-m4", level)
    assert_conforms(program, "cortex-m4", level, run=run_with_clang)


@pytest.mark.parametrize(("core", "outputs"), [("cortex-m4", 1030), ("rv32", 510), ("rv32", 511)])
def test_lines_as_long_as_an_offset_can_reach_are_right(core, outputs):
    assert_conforms(random_program(2, 13, 2, [(outputs, "sign")]), core, "-Os")


@pytest.mark.parametrize(("features", "classes"), [(14, 2), (32, 2), (16, 13), (64, 10)])
def test_unrolling_keeps_to_four_times_the_flash_of_plain_loops(features, classes):
    stage = InputStage("int32", (Scale(0, 16, 2047),) * features, 8, 0)
    program = replace(random_program(1, features, classes), stage=stage)
    fast, small = (
        build_header(
            program, "cortex-m4", Options(core="cortex-m4", optimize=aim), ["predict"], ["-O2"]
        )
        for aim in ("speed", "size")
    )
    assert fast.flash <= 4 * small.flash


def test_whole_turns_of_the_portable_stage_leave_no_loop_to_warn_of():
    program = random_program(1, 64, 10, [(32, "relu")])
    build_header(program, "rv32", Options(), ["predict"], ["-O2", "-Werror"])


@on_every_core
@pytest.mark.parametrize("input_type", ["int32", "float"])
def test_a_tiny_model_is_right(core, input_type):
    assert_conforms(random_program(7, 5, 4, input_type=input_type), core, "-O2")


@pytest.mark.parametrize("core", ["cortex-m0", "cortex-m4"])
def test_the_widest_passes_leave_the_pic_register_alone(core):
    export = Export(random_program(4, 23, 14, [(7, "relu")]), Options(core=core))
    driver, toolchain = driver_source(export, "driver_mailbox.c"), TOOLCHAINS[core]
    with scratch({**export.sources("c"), "driver.c": driver}) as folder:
        compiler = find_tool(toolchain.compiler, toolchain.package), *toolchain.flags
        flags = "-Os", "-fPIC", "-msingle-pic-base", "-c"
        assert run_tool(*compiler, *flags, "driver.c", cwd=folder) == ""
