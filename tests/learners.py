"""Programs with spare classes or damped directions, for tests."""

from dataclasses import replace

import numpy as np

from pocketron.quantising.spares import with_spare_classes
from pocketron.reference import forward
from pocketron.verifying.extremes import extreme_readings


def with_directions(program, count):
    """Three are of about a trained length. A fourth is so long that levels saturate."""
    width = program.head.inputs
    largest = np.array([min(127, 220 / width**0.5)] * 3 + [127])[:count, None]
    entries = (np.random.default_rng(0).uniform(-1, 1, (count, width)) * largest).round()
    directions = tuple(map(tuple, entries.astype(int).tolist()))
    return replace(program, learning=replace(program.learning, directions=directions))


def with_spares(program, count):
    """Its centres come from random readings, with the classes that it gives them."""
    rows = extreme_readings(program, 200, np.random.default_rng(0))
    levels = forward.input_levels(program.stage, rows)[0]
    return with_spare_classes(program, levels, forward.scores(program, levels).argmax(1), count)
