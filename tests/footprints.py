"""Real builds of models of many shapes, which the budget's estimates are held to.

After a change to the C, fit the prices of code and stack again:

    python tests/footprints.py [CORE]...
"""

import json
import sys
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import linprog, nnls

from fronts import text_program
from learners import with_directions
from pocketron.budget.parts import parts
from pocketron.budget.sizes import PRICES, counted
from pocketron.engines.emulation.building import build
from pocketron.quantising.stage import fit_stages
from pocketron.training.limits import Size
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options
from pocketron_codegen.program import Input, Measure, Window
from pocketron_codegen.targets import render
from programs import packed, random_program

SHAPES = 900
"""Seeds from here up are not fitted to."""
_AVR_WEIGHTS = 14_000
"""About the largest learner that an AVR can address."""
_OPTIONS = {"agreement": (0, 1), "slice": range(4), "band": (434, 313, 170, 0, -170, -409)}
_KINDS = ("mean", "minimum", "maximum", "spread", "log_spread", "roughness", "crossings", *_OPTIONS)

_CALLER = """
#include "model.h"
static model_learner_t learner;
#ifdef MODEL_CHANNELS
static model_stream_t stream;
int predict(const model_sample_t *x) { return model_stream_push(&stream, x); }
#ifndef MODEL_HOP
int finish(void) { return model_stream_finish(&stream); }
#endif
#else
int predict(const model_input_t *x) { return model_predict(x); }
#endif
#ifdef LEARNING
void start(void) { model_learner_init(&learner); }
int learn(const model_input_t *x, int k) { return model_learner_learn(&learner, x, k); }
int recall(const model_input_t *x) { return model_learner_predict(&learner, x); }
#endif
"""


def shaped_program(seed):
    """Of every twenty, five have a window, one takes text, and four may be very large."""
    random = np.random.default_rng(seed)

    def size(least, most):
        return round(np.exp(random.uniform(np.log(least), np.log(most))))

    large = seed % 20 in (3, 6, 13, 17)
    classes = size(12, 256) if large else size(2, 40 if seed % 7 == 0 else 16)
    if seed % 20 == 1:
        return text_program(seed, 64 << size(1, 4), classes)
    windowed = seed % 4 == 0
    most = _AVR_WEIGHTS // classes
    layers = range(random.choice([0, 0, 1, 1, 1, 2]))
    hidden = [(size(2, min(most, 128 if large else 64)), "relu") for _ in layers]
    most = _AVR_WEIGHTS * 2 // hidden[0][0] if hidden else most
    features = size(1, min(most, 64 if windowed else 800 if seed % 10 == 9 else 150))
    program = random_program(seed, features, classes, hidden)
    usual = {"gain": 8, "weight_limit": 2000, "bias_limit": 2**27}  # not at the proof's limits
    program = replace(program, learning=replace(program.learning, **usual))
    if seed % 3 == 0:
        program = packed(program)
    if program.head.inputs >= 32 and seed % 2 == 0:
        program = with_directions(program, 1 + seed // 2 % 4)
    input_type = random.choice(["float", "float", "int32", "int32", "int16"]).item()
    if not windowed:
        return replace(program, stage=_stage(random, features, input_type, seed % 5 == 2))

    count, sliding = size(2, 9), random.random() < 0.7
    kinds = random.choice(random.choice(_KINDS, size(3, 30)), features).tolist()
    measures = tuple(
        Measure(kind, int(random.integers(count)), int(random.choice(_OPTIONS.get(kind, [0]))))
        for kind in kinds
    )
    length, bits = 2 * size(8, 64), int(random.choice([8, 12]))
    channels = tuple(Input(f"channel {c}", 0, 1) for c in range(count))
    stage = _stage(random, count, input_type, False)
    window = Window(length, length // 2 if sliding else None, channels, stage, bits, measures)
    return replace(program, window=window, stage=_stage(random, features, "int16", False))


def _stage(random, features, input_type, image):
    spread = 10 ** random.uniform(1, 3 if input_type == "int16" else 5)
    values = np.rint(random.normal(random.normal(size=features), 1, (50, features)) * spread)
    stages = fit_stages(values.clip(0, 255) if image else values, np.zeros(50, int), input_type)
    return stages[0]


def real_size(program, chip, core, optimisation="-O2"):
    """Of the header exported for `core`, built for `chip` and run there."""
    window = program.window
    image = _build(program, chip, core, [], [optimisation])
    machine = image.start()
    machine.write(image.free, b"a few words".ljust(4 * len(program.stage.scales) + 128, b"\0"))
    pushes = window.length + 1 if window else 1
    calls = [machine.call(image.symbols["predict"], image.free) for _ in range(pushes)]
    if window and not window.hop:
        calls.append(machine.call(image.symbols["finish"]))
    return Size(image.flash, image.ram + max(call.stack for call in calls))


def real_learning(program, chip, core):
    """What a learner adds, but for its stack."""
    plain = _build(program, chip, core, [], ["-O2"])
    learner = _build(program, chip, core, ["start", "learn", "recall"], ["-O2", "-DLEARNING"])
    return Size(learner.flash - plain.flash, learner.ram - plain.ram)


def _build(program, chip, core, entries, flags):
    files = {**render(program, "c", Options(core=core)), "caller.c": _CALLER}
    finish = ["finish"] if program.window and not program.window.hop else []
    return build(chip, files, ["predict", *finish, *entries], flags)


def _chips(core, seed):
    """Portable code is nearly always largest on AVR, so the others take turns."""
    return [core] if core != "any" else sorted({"avr", list(CORES)[seed % 3]})


def _largest(measure, seed, core):
    sizes = [measure(shaped_program(seed), chip, core) for chip in _chips(core, seed)]
    return max(size.flash for size in sizes), max(size.ram for size in sizes)


def fit_prices(core):
    prices = {}
    for job, measure, count in ("predicting", real_size, SHAPES), ("learning", real_learning, 240):
        sample = list(map(shaped_program, range(count)))
        builds = Parallel(-1)(delayed(_largest)(measure, seed, core) for seed in range(count))
        counts = [parts(job, each, core) for each in sample]
        names = sorted(set().union(*counts))
        table = np.array([[each[name] for name in names] for each in counts], float)
        # For shapes unlike any of these. What a compiler inlines of a window varies most.
        shares = np.array([1.1 if each.window else 1.04 for each in sample])
        for name, real, room in zip(("flash", "ram"), np.transpose(builds), (48, 20), strict=True):
            costs = real - [getattr(counted(job, each, core), name) for each in sample]
            if job == "predicting":
                needs = costs * shares + room
                found = _covering(table, costs, needs, real)
                print(f"  {name}: {_cross_validated(table, costs, needs, real)}")
            else:
                found = _typical(table, costs, real)
            rounded = zip(names, np.ceil(found * 10) / 10, strict=True)
            prices[f"{job} {name}"] = {part: price for part, price in rounded if price}
    return prices


def _typical(table, costs, real):
    weights = np.maximum(real, 50) ** -0.5
    return nnls(table * weights[:, None], costs * weights)[0]


def _covering(table, costs, needs, real):
    """The lowest prices that meet every need. A part that seldom tips one keeps its usual price."""
    bounds = [(0.95 * price, None) for price in _typical(table, costs, real)]
    return linprog(1 / np.maximum(real, 50) @ table, -table, -needs, bounds=bounds).x


def _cross_validated(table, costs, needs, real):
    excess = np.empty(len(real))
    for held in (np.arange(len(real)) % 7 == fold for fold in range(7)):
        prices = _covering(*(each[~held] for each in (table, costs, needs, real)))
        excess[held] = table[held] @ prices - costs[held]
    usual, short = np.median(excess / np.maximum(real, 1)), -excess[excess < 0]
    return (
        f"usually {usual:.0%} over; short for {len(short)} of {len(real)} unseen shapes, "
        f"by up to {short.max(initial=0):.0f} bytes"
    )


if __name__ == "__main__":
    for core in sys.argv[1:] or ["any", *CORES]:
        print(core)
        fitted = fit_prices(core)
        PRICES.write_text(
            json.dumps(json.loads(PRICES.read_text()) | {core: fitted}, indent=1) + "\n"
        )
