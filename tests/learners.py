"""Programs with spare classes or damped directions, for tests."""

from dataclasses import replace

import numpy as np

from pocketron.quantising.spares import with_spare_classes
from pocketron.reference import forward
from pocketron.verifying.extremes import extreme_readings


def with_directions(program, count):
    """Three are of a trained length. A fourth is the longest allowed, and levels saturate."""
    axes = np.random.default_rng(0).uniform(-1, 1, (count, program.head.inputs))
    lengths = np.array([128, 110, 70, 181])[:count] / np.linalg.norm(axes, axis=1)
    entries = (axes * lengths[:, None]).clip(-127, 127)
    directions = tuple(map(tuple, entries.astype(int).tolist()))
    return replace(program, learning=replace(program.learning, directions=directions))


def with_spares(program, count):
    """Its centres come from random readings, with the classes that it gives them."""
    rows = extreme_readings(program, 200, np.random.default_rng(0))
    levels = forward.input_levels(program.stage, rows)[0]
    return with_spare_classes(program, levels, forward.scores(program, levels).argmax(1), count)
