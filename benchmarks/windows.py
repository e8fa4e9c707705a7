"""Windows and text: accuracy, time on the host, and the cost of `push` beside plain floats.

    python benchmarks/windows.py TABLES [--part accuracy|host|push]...

TABLES holds watch_exercises.imu.csv.gz and sms_spam.text.{train,test}.csv.gz.
"""

import json
import subprocess
import sys
import time
import warnings
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import float_features
import numpy as np
import polars as pl
import typer
from sklearn.metrics import f1_score

import pocketron
from pocketron import Model
from pocketron.cli.console import out, print_table
from pocketron.engines.emulation.building import Image, build
from pocketron.engines.interpreter import find_micropython
from pocketron.engines.tools import run_tool, scratch
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options
from pocketron_codegen.targets import render

CHANNELS = ["ax", "ay", "az", "wx", "wy", "wz"]
LENGTH, HOP, HOPS = 100, 50, 6

OURS = """
#include "model.h"
static model_stream_t stream;
int push(const float *sample) { return model_stream_push(&stream, sample); }
"""
TIMING = """
import json, time, model, peer
rows = json.load(open("rows.json"))
buffers = [model.new_input() for row in rows]
for x, row in zip(buffers, rows):
    for j, value in enumerate(row):
        x[j] = value
best = {}
for name, push, samples in 9 * [("ours", model.push, buffers), ("peer", peer.push, rows)]:
    start = time.ticks_us()
    for sample in samples:
        push(sample)
    best[name] = min(best.get(name, 1e9), time.ticks_diff(time.ticks_us(), start) / len(rows))
print(json.dumps(best))
"""
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


@cache
def watch(tables: Path) -> pl.DataFrame:
    return pl.read_csv(tables / "watch_exercises.imu.csv.gz")


def train_watch(rows: pl.DataFrame, **options: Any) -> Model:
    return pocketron.train(
        rows[CHANNELS],
        rows["label"],
        groups=rows["subject"],
        recordings=rows["recording"],
        **{"window": LENGTH, "hop": HOP, **options},
    )


def accuracy(tables: Path) -> None:
    """Watch exercises in five folds by person, dealt in four ways, and spam on its test file."""
    frame = watch(tables)
    people = frame["subject"].unique().sort().to_numpy()
    deals = [people, *(np.random.default_rng(seed).permutation(people) for seed in range(3))]

    def pooled(deal: Any, **options: Any) -> float:
        right = windows = 0.0
        for fold in range(5):
            held = pl.col("subject").is_in(deal[fold::5].tolist())
            test, model = frame.filter(held), train_watch(frame.filter(~held), **options)
            result = model.evaluate(test[CHANNELS], test["label"], recordings=test["recording"])
            right, windows = right + result.accuracy * result.examples, windows + result.examples
        return right / windows

    shares = list(map(pooled, deals))
    each = ", ".join(f"{share:.1%}" for share in shares)
    out.print(f"watch_exercises: {np.mean(shares):.1%}, the mean of {each}")
    out.print(f"The first deal with 32 hidden units: {pooled(deals[0], hidden=[32]):.1%}")
    known, new = (pl.read_csv(tables / f"sms_spam.text.{p}.csv.gz") for p in ("train", "test"))
    model = pocketron.train(known["text"], known["label"])
    f1 = f1_score(new["label"], model.predict(new["text"]), pos_label="spam")
    out.print(f"sms_spam: F1 {f1:.1%}, with {model.program.head.inputs:,} bytes of weights")


def host(tables: Path) -> None:
    """The whole `train` command, from a CSV file to a model."""
    frame, texts = watch(tables), pl.read_csv(tables / "sms_spam.text.train.csv.gz")
    # Training would see through exact copies, and do less.
    shifted = (pl.col("recording") + 1000 * at for at in range(9))
    copies = pl.concat(
        frame.with_columns(each, (pl.col("ax") + at / 1e4).round(4))
        for at, each in enumerate(shifted)
    )
    jobs = [(copies[:rows], "--window=100") for rows in (250_000, 1_000_000, 2_000_000)]
    variants = [texts.with_columns(pl.col("text") + " " * at) for at in range(10)]
    jobs += [(pl.concat(variants[:times]), "--text=text") for times in (1, 10)]
    figures = []
    for rows, option in jobs:
        with scratch({"data.csv": rows.write_csv()}) as folder:
            command = [sys.executable, "-m", "pocketron", "train", "data.csv", option, "-o", "m"]
            start = time.perf_counter()
            peak = subprocess.check_output([sys.executable, "-c", PEAK, *command], cwd=folder)
        seconds = time.perf_counter() - start
        figures.append([option, f"{len(rows):,}", f"{seconds:.1f}", str(int(peak))])
    print_table(("option", "rows", "seconds", "peak MB"), figures)


def push(tables: Path) -> None:
    """The mean cost of a sample, with its share of the features, on emulated cores."""
    frame = watch(tables)
    program = train_watch(frame).program
    assert program.window
    samples = frame[CHANNELS][: LENGTH + HOP * HOPS].to_numpy().astype("<f4")
    figures = []
    for core in CORES:
        header = render(program, "c", Options(core=core))
        ours = build(core, {**header, "main.c": OURS}, ["push"], ["-O2"])
        peer_source = {"main.c": float_features.source(program.window, "c")}
        soft_float = ["-lm"] * (core == "avr")
        peers = [build(core, peer_source, ["push"], [each, *soft_float]) for each in ("-O2", "-O3")]
        cost, stack = _run(ours, samples)
        peer_cost = min(_run(peer, samples)[0] for peer in peers)
        sizes = f"{ours.flash:,}", f"{ours.ram + stack:,}", f"{peers[0].ram:,}"
        figures.append(
            [core, f"{cost:,.0f}", f"{peer_cost:,.0f}", f"{peer_cost / cost:.1f}x", *sizes]
        )
    files = {
        **render(program, "micropython", Options()),
        "peer.py": float_features.source(program.window, "micropython"),
        "rows.json": json.dumps(samples.tolist()),
        "timing.py": TIMING,
    }
    with scratch(files) as folder:
        best = json.loads(run_tool(find_micropython(), "timing.py", cwd=folder))
    times = (f"{best['ours']:.2f} µs", f"{best['peer']:.2f} µs")
    figures.append(["Unix port", *times, f"{best['peer'] / best['ours']:.1f}x", "", "", ""])
    out.print(f"{len(program.inputs)} features of {program.window.bits}-bit samples")
    print_table(
        ("core", "push", "floats", "speed", "flash", "RAM and stack", "floats' RAM"), figures
    )


def _run(image: Image, samples: Any) -> tuple[float, int]:
    machine, calls = image.start(), []
    for sample in samples:
        machine.write(image.free, sample.tobytes())
        calls.append(machine.call(image.symbols["push"], image.free))
    return float(np.mean([call.cost for call in calls[LENGTH:]])), max(call.stack for call in calls)


PARTS = {part.__name__: part for part in (accuracy, host, push)}


def main(tables: Path, part: Annotated[list[str] | None, typer.Option()] = None) -> None:
    warnings.simplefilter("ignore")
    for name in part or PARTS:
        out.print(f"\n{PARTS[name].__doc__}", style="bold")
        PARTS[name](tables)


if __name__ == "__main__":
    typer.run(main)
