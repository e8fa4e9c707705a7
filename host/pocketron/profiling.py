"""What a model's C header costs on an emulated core."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples
from pocketron.engines.emulation.building import Image, build
from pocketron.engines.emulation.machine import Call, Machine
from pocketron.engines.feeds import Rows, rows_of
from pocketron.engines.tools import EngineUnavailable
from pocketron.input_checks import check_input_type
from pocketron.reference.forward import device_readings
from pocketron.verifying.extremes import extreme_readings, extreme_rows
from pocketron.windowing import window_spans
from pocketron_codegen.options import Options
from pocketron_codegen.program import Input, InputStage, Program, Window
from pocketron_codegen.rendering import read_firmware
from pocketron_codegen.targets import render

UNITS = {
    "cortex-m0": "estimated cycles",
    "cortex-m4": "estimated cycles",
    "rv32": "counted instructions",
    "avr": "counted cycles",
}
_ROWS = 100
_FEWEST_ROWS = 8
_EMULATED_BYTES = 1_000_000
"""Weights times rows. A large model is timed on fewer rows, or it would take minutes."""
_SAMPLES = 2000
"""Each sample of a window is a call of its own, so the means take only about this many."""


@dataclass(frozen=True)
class Cost:
    """Bytes, and then the mean and the worst of each figure that the core has."""

    flash: int
    static_ram: int
    stack: int
    mean_instructions: int
    worst_instructions: int
    mean_cycles: int | None
    worst_cycles: int | None


@dataclass(frozen=True)
class Profile:
    """`learn` is None if the core cannot address a learner. Its flash includes starting one.

    A window model's `predict` and `learn` are all the calls from one answer to the next, and its
    `push` is one sample's.
    """

    core: str
    predict: Cost
    learn: Cost | None
    push: Cost | None = None

    @property
    def costs(self) -> dict[str, Cost]:
        calls = {"push": self.push, "predict": self.predict, "learn": self.learn}
        return {call: cost for call, cost in calls.items() if cost}


def profile(program: Program, core: str, options: Options, values: NDArray[Any] | None) -> Profile:
    """Means are over a sample of `values`, or else over readings drawn evenly from their ranges.

    The worst is that of those rows and of extreme ones. Each `learn` is given a random class, so
    most of them make an update.
    """
    random = np.random.default_rng(0)
    if program.window:
        return _profile_stream(program, program.window, core, options, values, random)
    count = _row_count(program)
    if program.text:
        extremes = _strings(extreme_rows(program, count // 5))
        usual = extremes if values is None else random.permutation(values)[:count]
    else:
        extremes = as_inputs(program, extreme_readings(program, count // 5, random))
        usual = _sample(program, values, count, random)
    rows = np.concatenate([usual, extremes])

    image = build_header(program, core, options, ["predict"])
    predict = _cost(image, run_rows(image, image.start(), "predict", rows), len(usual))
    try:
        image = build_header(program, core, options, ["start", "learn"])
    except EngineUnavailable:
        return Profile(core, predict, None)
    machine = image.start()
    machine.call(image.symbols["start"])
    classes = random.integers(len(program.labels), size=len(rows)).tolist()
    lessons = run_rows(image, machine, "learn", rows, classes)
    return Profile(core, predict, _cost(image, lessons, len(usual)))


def _row_count(program: Program) -> int:
    return min(max(_EMULATED_BYTES // program.parameter_bytes, _FEWEST_ROWS), _ROWS)


def _profile_stream(
    program: Program,
    window: Window,
    core: str,
    options: Options,
    values: NDArray[Any] | None,
    random: np.random.Generator,
) -> Profile:
    usual = _sample_windows(window, values, _row_count(program), random)
    held, channels = usual[0].dtype, len(window.channels)
    feeds = extreme_rows(program, 0).feeds
    extremes = [np.frombuffer(feed.data[8:], held).reshape(-1, channels) for feed in feeds]
    windows = [_typed(window.stage, samples) for samples in (*usual, *extremes)]

    entries = ["push", "restart" if window.hop else "finish"]
    image = build_header(program, core, options, entries)
    machine = image.start()
    answers = [_answer(image, machine, window, samples) for samples in windows]
    predict = _cost(image, list(map(_total, answers)), len(usual))
    pushes = answers if window.hop else [calls[:-1] for calls in answers]
    push = _cost(image, list(chain(*pushes)), sum(map(len, pushes[: len(usual)])))
    entries = ["push_and_learn", "restart"] if window.hop else ["push", "finish_and_learn"]
    try:
        image = build_header(program, core, options, ["start", *entries])
    except EngineUnavailable:
        return Profile(core, predict, None, push)
    machine = image.start()
    machine.call(image.symbols["start"])
    lessons = [
        _total(_answer(image, machine, window, samples, int(random.integers(len(program.labels)))))
        for samples in windows
    ]
    return Profile(core, predict, _cost(image, lessons, len(usual)), push)


def _answer(
    image: Image, machine: Machine, window: Window, samples: NDArray[Any], *taught: int
) -> list[Call]:
    """The calls that a running stream makes for one answer, or for one lesson."""
    learning = "_and_learn" if taught else ""
    if window.hop is None:
        pushes = run_rows(image, machine, "push", samples)
        return [*pushes, machine.call(image.symbols[f"finish{learning}"], *taught)]
    machine.call(image.symbols["restart"])
    # A hop longer than the window has samples that are pushed and skipped.
    samples = np.resize(samples, (max(window.length, window.hop), samples.shape[1]))
    calls = run_rows(image, machine, f"push{learning}", samples, taught * len(samples))
    return calls[-window.hop :]


def _total(calls: list[Call]) -> Call:
    return Call(
        calls[-1].result,
        sum(call.instructions for call in calls),
        None if calls[-1].cycles is None else sum(call.cost for call in calls),
        max(call.stack for call in calls),
    )


def rows_for(program: Program, examples: Examples) -> NDArray[Any]:
    """The examples as `profile` takes them: readings, each window's samples, or strings."""
    check_input_type(program, examples)
    if window := program.window:
        spans = window_spans(window.length, window.hop, examples)
        samples = (examples.values[span] for span in map(slice, spans.starts, spans.ends))
        return np.fromiter(samples, object)
    rows = rows_of(program, examples)
    return _strings(rows) if program.text else rows.values


def _strings(rows: Rows) -> NDArray[np.bytes_]:
    return np.array([feed.data[4:] for feed in rows.feeds])


def _sample(
    program: Program, values: NDArray[Any] | None, count: int, random: np.random.Generator
) -> NDArray[Any]:
    if values is None:
        values = _drawn(program.inputs, count, random)
    return as_inputs(program, device_readings(program.stage, random.permutation(values)[:count]))


def _sample_windows(
    window: Window, values: NDArray[Any] | None, count: int, random: np.random.Generator
) -> list[NDArray[Any]]:
    if values is None:
        values = np.array([_drawn(window.channels, window.length, random) for _ in range(count)])
    chosen = random.permutation(values)[:count]
    sizes = np.cumsum([max(len(samples), window.hop or 0) for samples in chosen])
    enough = np.searchsorted(sizes, _SAMPLES) + 1
    return [device_readings(window.stage, samples) for samples in chosen[:enough]]


def _drawn(inputs: Sequence[Input], count: int, random: np.random.Generator) -> NDArray[Any]:
    low, high = np.array([(each.minimum, each.maximum) for each in inputs]).T
    return random.uniform(low, high, (count, len(low)))


def build_header(
    program: Program,
    core: str,
    options: Options,
    entries: Sequence[str],
    flags: Sequence[str] = (),
) -> Image:
    """The functions `entries` of profile.c, by default built for what `options` optimize."""
    files = _sources(program, options)
    flags = flags or ["-Os" if options.optimize == "size" else "-O2"]
    return build(core, files, entries, [*flags, *(f"-DWITH_{entry}" for entry in entries)])


@lru_cache(maxsize=1)  # Each header is built twice: to predict, and to learn.
def _sources(program: Program, options: Options) -> dict[str, str]:
    return {**render(program, "c", options), "profile.c": read_firmware("c/profile.c")}


def as_inputs(program: Program, readings: NDArray[Any]) -> NDArray[Any]:
    """The readings as arrays of `model_input_t`."""
    return _typed(program.stage, readings)


def _typed(stage: InputStage, readings: NDArray[Any]) -> NDArray[Any]:
    return readings.astype("float32" if stage.input_type == "float" else stage.input_type)


def input_bytes(program: Program) -> int:
    """The size of the caller's array of readings."""
    stage = (program.window or program).stage
    return _typed(stage, np.zeros(len(stage.scales))).nbytes


def run_rows(
    image: Image, machine: Machine, entry: str, rows: NDArray[Any], classes: Sequence[int] = ()
) -> list[Call]:
    """Call `entry` with a pointer to each row, and with its class if there are classes."""
    calls = []
    for index, row in enumerate(rows):
        machine.write(image.free, row.tobytes() + b"\0")  # which ends a string
        calls.append(machine.call(image.symbols[entry], image.free, *classes[index : index + 1]))
    return calls


def _cost(image: Image, calls: list[Call], usual: int) -> Cost:
    def mean_and_worst(figures: list[int]) -> tuple[int, int]:
        return round(sum(figures[:usual]) / usual), max(figures)

    cycles = [call.cycles for call in calls if call.cycles is not None]
    return Cost(
        image.flash,
        image.ram,
        max(call.stack for call in calls),
        *mean_and_worst([call.instructions for call in calls]),
        *(mean_and_worst(cycles) if cycles else (None, None)),
    )
