"""Whether readings suit a model: their type, and their likeness to the training data."""

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples
from pocketron.quantising.ranges import Floats
from pocketron.reference.forward import input_levels, scale_columns
from pocketron.remembering import remembered
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import INTEGER_RANGES, InputStage, Program

_MANY = 0.25
"""The share of a column that must be clipped to be worth a note."""
_SHRUNK = 100
"""Readings this many times smaller than all of training's suggest g in place of mg."""
_FEWEST_VALUES = 8
_ENOUGH_ROWS = 30
"""Fewer may well miss the whole tail of a column that spans decades."""
_SAMPLE = 2000
_NAMED = 3


def check_input_type(program: Program, examples: Examples) -> None:
    """Refuse readings that the device's integer type would silently cut or wrap."""
    input_type, values = program.reading_stage.input_type, examples.values
    if input_type == "float" or program.text:
        return
    wrong = values != np.floor(values)
    if input_type != "int32":  # which saturates instead
        low, high = INTEGER_RANGES[input_type]
        wrong |= (values < low) | (values > high)
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), values.shape[1])
        raise PocketronError(
            f"{examples.locate(row)}, column {examples.names[column]!r}: this model takes "
            f"{input_type} readings, and {values[row, column]:.10g} is not one. Check the unit, "
            "or train with --input-type float (input_type= in Python)."
        )


def range_notes(program: Program, values: Floats) -> list[str]:
    """Say which columns are mostly clipped, or far smaller than they were in training."""
    values = values[:: max(1, len(values) // _SAMPLE)]
    low, high = _training_ranges(program)
    # Outliers of the training data are clipped too, by design, and are no news.
    clipped = (values < low) | (values > high)
    rows = clipped.any(axis=1)
    clipped[rows] &= input_levels(program.reading_stage, values[rows])[1]
    shares = clipped.mean(axis=0)
    many = shares >= _MANY
    # In an image, each pixel may be dark too often to reach that share alone.
    if clipped.mean() >= _MANY / 4 and not many.any():
        many = shares >= clipped.mean()

    def describe(columns: NDArray[np.bool_]) -> str:
        worst = sorted(np.flatnonzero(columns), key=lambda column: -shares[column])
        named = "; ".join(
            f"{program.readings[j].name!r} is {values[:, j].min():.4g} to {values[:, j].max():.4g} "
            f"here and was {low[j]:.4g} to {high[j]:.4g} in training"
            for j in worst[:_NAMED]
        )
        more = f"; and {len(worst) - _NAMED} more" if len(worst) > _NAMED else ""
        return f"{named}{more}. Are the units the same?"

    notes = []
    if many.any():
        notes.append(f"{clipped.mean():.0%} of the inputs were clipped: {describe(many)}")
    # In a larger unit, whole numbers would have become fractions, which are refused.
    if program.reading_stage.input_type == "float" and len(values) >= _FEWEST_VALUES:
        shrunk = ~many & _shrunk(program.reading_stage, values, low, high)
        if shrunk.any():
            notes.append(f"some inputs are far smaller than in training: {describe(shrunk)}")
    return notes


@remembered
def _training_ranges(program: Program) -> Floats:
    return np.array([(reading.minimum, reading.maximum) for reading in program.readings]).T.copy()


def _shrunk(stage: InputStage, values: Floats, least: Floats, most: Floats) -> NDArray[np.bool_]:
    """Which columns are far smaller than in training, where they went from `least` to `most`."""
    # Either end may have been a glitch, which the stage's range leaves out.
    low, span, _, unit = scale_columns(stage)
    reach = np.minimum(np.maximum(-least, most), np.maximum(-low, low + span) / unit)
    # The stage is centred on the mean. Of readings with one sign, that is the better yardstick.
    usual = np.where(least * most >= 0, np.minimum(np.abs(low + span / 2) / unit, reach), reach)
    sizes = np.abs(values)
    peak = sizes.max(axis=0)
    small = peak * _SHRUNK < usual
    if len(values) < _ENOUGH_ROWS:  # The tail may go as far past the peak as that is past the rest.
        small &= peak * peak * _SHRUNK < reach * np.median(sizes, axis=0)
    # A column that rests near zero is no news: it has few distinct values.
    distinct = 1 + np.count_nonzero(np.diff(np.sort(values[:100], axis=0), axis=0), axis=0)
    shrunk: NDArray[np.bool_] = small & (distinct >= _FEWEST_VALUES)
    return shrunk
