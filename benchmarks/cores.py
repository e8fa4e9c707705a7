"""The C header beside the plain loop, CMSIS-DSP, emlearn and m2cgen, on four emulated cores.

    python benchmarks/cores.py TABLES [--core CORE]... [--shape SHAPE]...

TABLES is a folder with mnist5k.train.csv.gz. A shape is S, M, L, MLP or converted, or dense
readings: 33x7, 33x7f for floats, or 33x16x7 with a hidden layer. See docs/cores.md.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import shapes
from numpy.typing import NDArray
from rivals.sources import Rival, plain, rivals
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import pocketron
from pocketron.conversion.api import convert
from pocketron.engines.emulation.building import Image, build
from pocketron.engines.tools import EngineUnavailable
from pocketron.profiling import UNITS, as_inputs, build_header, run_rows
from pocketron.reference import forward
from pocketron.reference.learner import Learner
from pocketron_codegen.c.kernels.network import plan
from pocketron_codegen.options import Options
from pocketron_codegen.program import ALWAYS, Pace, Program
from pocketron_codegen.proof import SMALL_INT_MAX
from pocketron_codegen.targets import render

SHAPES = ["S", "M", "L", "MLP", "converted", "5x2", "4x3f", "33x7f", "201x3", "25x26"]
ROWS = 30
LESSONS = 15
CALM = Pace(0, ALWAYS)
"""For those lessons it keeps our step at a 32nd of the rate, which is the plain learner's."""

KERNEL = """
#include "model.h"
int kernel(const int8_t *levels) {
    int32_t sums[MODEL_CLASSES];
#if HIDDEN
    model_levels_t hidden;
    model_hidden_levels(levels, &hidden);
    levels = hidden.at;
#endif
    model_head_sums(levels, sums);
    return model_argmax(sums);
}
"""


@dataclass(frozen=True, order=True)
class Result:
    cost: float
    flash: int
    ram: int
    name: str = ""


@dataclass(frozen=True)
class Case:
    """A model, some of its rows, and the reference's answers to them."""

    program: Program
    readings: NDArray[Any]
    labels: list[int]

    @property
    def levels(self) -> forward.Levels:
        return forward.input_levels(self.program.stage, self.readings)[0]

    def predicting(self, image: Image, level_type: str = "", exact: bool = True) -> Result:
        """The cost from levels of that type, or else from raw readings."""
        rows = self.levels.astype(level_type) if level_type else self.readings
        calls = run_rows(image, image.start(), "kernel" if level_type else "predict", rows)
        expected = forward.scores(self.program, self.levels).argmax(axis=1)
        if np.mean(expected == [call.result for call in calls]) < (1 if exact else 0.9):
            raise SystemExit(f"wrong classes on {image.core}")
        ram = image.ram + max(call.stack for call in calls)
        return Result(mean(call.cost for call in calls), image.flash, ram)

    def learning(self, image: Image) -> float:
        machine, learner = image.start(), Learner(self.program)
        machine.call(image.symbols["start"])
        calls = run_rows(image, machine, "learn", self.readings[:LESSONS], self.labels)
        levels = forward.head_levels(self.program, self.levels)
        for lesson in zip(levels[:LESSONS], self.labels, strict=False):
            learner.learn(*lesson)
        recalled = [call.result for call in run_rows(image, machine, "recall", self.readings)]
        if recalled != [learner.scores(row).argmax() for row in levels]:
            raise SystemExit(f"wrong classes after learning on {image.core}")
        return mean(call.cost for call in calls)


def _shape(name: str, tables: Path) -> tuple[shapes.Shape, list[int]]:
    """The data, and the sizes of the hidden layers."""
    if name in ("M", "MLP"):
        return shapes.digits(), [32] * (name == "MLP")
    if name in ("S", "L"):
        return shapes.cancer() if name == "S" else shapes.table(tables, "mnist5k"), []
    features, *hidden, classes = map(int, name.removesuffix("f").split("x"))
    return shapes.synthetic(features, classes, whole=not name.endswith("f")), hidden


def make_case(name: str, tables: Path) -> Case:
    if name == "converted":
        shape = shapes.digits()
        network = MLPClassifier([32], learning_rate_init=0.005, alpha=0.001, random_state=0)
        model = convert(make_pipeline(MinMaxScaler(), network).fit(shape.X, shape.y), shape.X)
    else:
        shape, hidden = _shape(name, tables)
        model = pocketron.train(shape.X, shape.y, **({"hidden": hidden} if hidden else {}))
    always = replace(model.program.learning, margin=SMALL_INT_MAX, pace=CALM)  # so each updates
    program = replace(model.program, learning=always)
    rows = np.random.default_rng(0).permutation(len(shape.y))[:ROWS]
    readings = as_inputs(program, forward.device_readings(program.stage, shape.X[rows]))
    return Case(program, readings, shape.y[rows].tolist())


def rival_results(case: Case, core: str, *, kernel: bool) -> Iterator[Result]:
    for rival in rivals(case.program, core):
        for flags in rival.builds:
            try:
                image = build_rival(rival, core, ["kernel" if kernel else "predict"], flags)
            except EngineUnavailable:  # too large for an AVR
                continue
            result = case.predicting(image, rival.level_type * kernel, rival.exact)
            yield replace(result, name=rival.name)


def build_rival(rival: Rival, core: str, entries: Sequence[str], flags: Sequence[str]) -> Image:
    part = {"kernel": ["-DKERNEL"], "start": ["-DLEARNER"]}.get(entries[0], [])
    soft_float = ["-lm"] if core == "avr" else []
    return build(core, {"rival.c": rival.source}, entries, [*flags, *part, *soft_float])


def compare(case: Case, core: str) -> dict[str, str]:
    program, tuned, loop = case.program, Options(core=core), plain(case.program)

    def ours(options: Options, *flags: str) -> Result:
        return case.predicting(build_header(program, core, options, ["predict"], flags))

    def beside(cost: float, best: Result) -> str:
        return f"{cost:,.0f} vs {best.cost:,.0f} {best.name}: {best.cost / cost:.1f}x"

    row = {"kernel": ""}
    if not plan(program, tuned).fused:
        files = {**render(program, "c", tuned), "kernel.c": KERNEL}
        image = build(core, files, ["kernel"], ["-O2", f"-DHIDDEN={len(program.hidden)}"])
        best = min(rival_results(case, core, kernel=True))
        row["kernel"] = beside(case.predicting(image, "int8").cost, best)

    whole, others = ours(tuned), sorted(rival_results(case, core, kernel=False))
    row["whole call"] = beside(whole.cost, others[0])
    row["-Os, LTO"] = f"{others[0].cost / ours(tuned, '-Os', '-flto').cost:.1f}x"
    row["portable"] = f"{others[0].cost / ours(Options()).cost:.1f}x"

    entries = ["start", "learn", "recall"]
    learning = case.learning(build_header(program, core, tuned, entries))
    undamped = replace(program, learning=replace(program.learning, directions=()))
    images = (build_rival(loop, core, entries, flags) for flags in loop.builds)
    theirs = min(map(replace(case, program=undamped).learning, images))
    row["learn"] = f"{learning:,.0f}: {theirs / learning:.1f}x"

    usual, least = (build_rival(loop, core, ["predict"], [flag]).flash for flag in ("-O2", "-Os"))
    smallest = ours(replace(tuned, optimize="size")).flash
    row["flash"] = f"{whole.flash:,}: {whole.flash / usual:.1f}x"
    row["for size"] = f"{smallest:,}: {smallest - least:+}"
    if program.hidden:
        float_network = next(result for result in others if result.name == "emlearn")
        row["cost, flash, RAM vs emlearn"] = " vs ".join(
            f"{each.cost:,.0f}, {each.flash:,}, {each.ram:,}" for each in (whole, float_network)
        )
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--core", action="append", choices=UNITS)
    parser.add_argument("--shape", action="append")
    asked = parser.parse_args()
    np.seterr(all="warn", under="ignore")  # importing emlearn makes every underflow an error
    cases = {name: make_case(name, asked.tables) for name in asked.shape or SHAPES}
    for core in asked.core or UNITS:
        rows = {name: compare(case, core) for name, case in cases.items()}
        headings = list(dict.fromkeys(heading for row in rows.values() for heading in row))
        print(f"\n| {core}, {UNITS[core]} | {' | '.join(headings)} |")
        print("|---" * (len(headings) + 1) + "|")
        for name, row in rows.items():
            print(f"| {name} | {' | '.join(row.get(each, '') for each in headings)} |", flush=True)


if __name__ == "__main__":
    main()
