"""The cost of each call on the device, on a small model and on ones ten times its size.

    python benchmarks/device_calls.py TABLES [--core CORE]

MicroPython runs on the Unix port, and C on an emulated core.
"""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import typer
from workloads import Workload, print_columns, synthetic, workloads

from pocketron.engines.emulation.building import build
from pocketron.engines.interpreter import find_micropython
from pocketron.engines.tools import run_tool, scratch
from pocketron.reference.forward import device_readings
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.targets import render

EXAMPLES = 20

TIMING = """
import json, sys, time

costs = []

def measure(name, call, inputs=(None,)):
    "The best round within a fifth of a second. What the loop itself takes is included."
    inputs, best, began = list(inputs), 1e12, time.ticks_ms()
    while time.ticks_diff(time.ticks_ms(), began) < 200:
        start = time.ticks_us()
        for x in inputs:
            call(x)
        best = min(best, time.ticks_diff(time.ticks_us(), start) / len(inputs))
    costs.append((name, best))

def import_afresh(_):
    for name in list(sys.modules):
        del sys.modules[name]
    __import__("model")

def buffer(row):
    x = model.new_input()
    for j, value in enumerate(row):
        x[j] = value
    return x

def learn(x):
    global k
    k = (k + 1) % len(model.LABELS)
    model.learn(x, k)

def save(x):
    learn(x)  # or there would be nothing new to save
    model.save()

measure("`import`, from source", import_afresh)
import model
given, k = json.load(open("given.json")), 0
inputs = [buffer(row) for row in given] if hasattr(model, "new_input") else given
if hasattr(model, "push"):
    measure("`push`", model.push, inputs)
    inputs = [model.last_window()] * 20
    given = [list(x) for x in inputs]
measure("`predict`", model.predict, 10 * inputs)
if inputs is not given:
    measure("`predict`, a list", model.predict, given)
for name in "scores", "confidence", "answer", "clipped":
    call = getattr(model, name)
    measure("`%s`" % name, lambda _: call(), 5 * inputs)
measure("`learn`", learn, 5 * inputs)
measure("`save`", save, inputs[:1])
measure("`load`", lambda _: model.load())
measure("`reset`", lambda _: model.reset())
print(json.dumps(costs))
"""


def models(tables: Path) -> Iterator[Workload]:
    yield Workload("16 x 7", synthetic(2000, 16, 7))
    yield Workload("160 x 7", synthetic(2000, 160, 7))
    yield Workload("16 x 70", synthetic(3000, 16, 70))
    yield from workloads(tables, ("wide", "network", "window", "text"))


def microseconds(program: Program, given: list[Any]) -> dict[str, float]:
    files = render(program, "micropython", Options())
    with scratch({**files, "given.json": json.dumps(given), "timing.py": TIMING}) as folder:
        output = run_tool(find_micropython(), "-X", "heapsize=2M", "timing.py", cwd=folder)
    return dict(json.loads(output))


def cycles(program: Program, given: list[Any], core: str) -> dict[str, float]:
    """Each function of device_calls.c takes the address of an example, and a class."""
    names = ["init", "push", "predict", "scores", "confidence", "clipped", "learner_predict"]
    names += ["learn", "save", "load"]
    if not program.window:
        names.remove("push")
    calls = Path(__file__).with_suffix(".c").read_text()
    files = {**render(program, "c", Options(core=core)), "calls.c": calls}
    image = build(core, files, names, ["-Os"])
    machine, costs = image.start(), {}
    for name in names:
        spent = []
        for k, example in enumerate(given if name == "push" else given[:EXAMPLES]):
            if isinstance(example, str):
                machine.write(image.free, example.encode() + b"\0")
            else:
                machine.write(image.free, device_readings(program.reading_stage, example).tobytes())
            call = machine.call(image.symbols[name], image.free, k % len(program.labels))
            if name in ("save", "load") and call.result != 1:
                raise SystemExit(f"{name} returned {call.result}")
            spent.append(call.cost)
        costs[f"`{name}`"] = fmean(spent)
    return costs


def main(tables: Path, core: str = "cortex-m0") -> None:
    warnings.simplefilter("ignore")
    on_unix, on_core = {}, {}
    for workload in models(tables):
        program, X = workload.train().program, workload.arrays()[0]
        given = X[: 1000 if program.window else EXAMPLES]
        if not program.text:
            given = device_readings(program.reading_stage, given).tolist()
        on_unix[workload.name] = microseconds(program, given)
        on_core[workload.name] = cycles(program, given, core)
    print_columns("MicroPython, µs", on_unix)
    print_columns(f"C on {core}, {'instructions' if core == 'rv32' else 'cycles'}", on_core)


if __name__ == "__main__":
    typer.run(main)
