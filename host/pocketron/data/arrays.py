"""Examples from arrays, lists and data frames. Frames are known by their methods, not imported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import ClassType, Examples, Labels
from pocketron.data.labels import label_notes, make_labels
from pocketron.data.limits import check_shape, check_values
from pocketron.data.names import check_distinct, positional_names, quote
from pocketron.data.roles import find_inputs, left_out_note, role_of_numbers, role_of_text
from pocketron_codegen.errors import PocketronError

_locate = "row {}".format


def from_arrays(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    recordings: Any = None,
    names: Sequence[str] | None = None,
) -> Examples:
    """Examples from a row of `X` each. `names` are a model's inputs, or None for training."""
    examples = _readings(X, y, names) if names is not None or not _is_text(X) else from_texts(X)
    return _with_vectors(examples, y, groups, recordings)


def from_texts(texts: Any, y: Any = None) -> Examples:
    """Examples from a string each."""
    if not _is_text(texts):
        raise PocketronError("this model takes text. Give it a list of strings.")
    strings = tuple(_vector(texts, len(texts), "X"))
    for row, text in enumerate(strings):
        if not isinstance(text, str):
            raise PocketronError(f"{_locate(row)}: {text!r} is not text. Mend or remove the row.")
    name = getattr(texts, "name", None)
    column = name if name and isinstance(name, str) else "text"
    examples = Examples((), np.empty((len(strings), 0)), texts=strings, text_column=column)
    return _with_vectors(examples, y, None, None)


def _is_text(X: Any) -> bool:
    flat = isinstance(X, list | tuple) or len(getattr(X, "shape", ())) == 1
    return flat and isinstance(next(iter(X), None), str)


def _with_vectors(examples: Examples, y: Any, groups: Any, recordings: Any) -> Examples:
    rows = len(examples.values)
    labels = None if y is None else _labels(y, rows)
    return replace(
        examples,
        labels=labels,
        groups=None if groups is None else _numbered(groups, rows, "group"),
        recordings=None if recordings is None else _numbered(recordings, rows, "recording"),
        notes=(*examples.notes, *(label_notes(labels) if labels else ())),
    )


def frame_names(X: Any, inputs: Sequence[str] = ()) -> list[str]:
    """What a frame's columns are called, or nothing if `X` is to be taken by position.

    Column 3 is `x3`, as in an array, unless one of a model's `inputs` is called "3".
    """
    keys, known = list(getattr(X, "columns", ())), set(inputs)
    if not all(isinstance(key, str | int | np.integer) for key in keys):
        return []
    names = [str(key) if isinstance(key, str) or str(key) in known else f"x{key}" for key in keys]
    unnamed = keys == list(range(len(keys)))
    return [] if unnamed and (known.isdisjoint(names) or names == list(inputs)) else names


def _readings(X: Any, y: Any, names: Sequence[str] | None) -> Examples:
    notes: list[str] = []
    if headings := frame_names(X, names or ()):
        check_distinct(headings, "X")
        _check_rows(len(X))
        keys = dict(zip(headings, X.columns, strict=True))
        label = name if isinstance(name := getattr(y, "name", None), str) else None
        if names is None:
            names, notes = _features_of(X, keys, label)
            chosen = list(names)
        else:
            found, notes = find_inputs(names, headings, label, "X")
            chosen = [headings[index] for index in found]
        check_shape(len(X), len(names), "X")
        frame = X if chosen == headings else X[[keys[name] for name in chosen]]
        values = _frame_numbers(frame, chosen)
    else:
        matrix = _matrix(X)
        names = positional_names(matrix.shape[1]) if names is None else names
        if matrix.shape[1] != len(names):
            raise PocketronError(
                f"X has {matrix.shape[1]} columns, and the model takes {len(names)}. "
                "Give the inputs that it was trained on, in the same order."
            )
        values = _numbers(matrix, names)
    check_values(values, names, _locate)
    return Examples(tuple(names), values, notes=tuple(notes))


def _features_of(
    frame: Any, keys: dict[str, Any], label: str | None
) -> tuple[list[str], list[str]]:
    """The columns of a frame that are features, and a note on each of the others."""
    roles, headings = {}, list(keys)
    for name in headings:
        if not isinstance(keys[name], str):  # A number says nothing of what a column is for.
            continue
        column = frame[name].to_numpy()
        if name == label and name:
            role: str | None = "the label"
        elif column.dtype.kind in "biuf":
            role = role_of_numbers(name, column.astype(np.float64), name == headings[0])
        else:
            role = role_of_text(name, [str(value) for value in column[:20]])
        if role:
            roles[name] = role
    if len(roles) == len(headings):  # Then they can only have been meant as features.
        return headings, []
    notes = [
        f"{left_out_note(*each)} To use it, rename it or pass an array." for each in roles.items()
    ]
    return [name for name in headings if name not in roles], notes


def _frame_numbers(frame: Any, names: Sequence[str]) -> NDArray[np.float64]:
    # Taken together, other kinds of column become objects or, in Polars, turn dates into numbers.
    if all(map(_is_plain_number, set(frame.dtypes))):
        return _numbers(frame.to_numpy(), names)
    columns = zip(frame.columns, names, strict=True)
    return np.hstack([_numbers(frame[key].to_numpy()[:, None], [name]) for key, name in columns])


def _is_plain_number(dtype: Any) -> bool:
    if isinstance(dtype, np.dtype):
        return dtype.kind in "iuf"
    return hasattr(dtype, "is_float") and bool(dtype.is_float() or dtype.is_integer())


def _matrix(X: Any) -> NDArray[Any]:
    if hasattr(X, "toarray"):
        check_shape(X.shape[0], X.shape[-1], "X")
        X = X.toarray()
    if np.ma.is_masked(X):
        X = X.astype(np.float64).filled(np.nan)
    try:
        matrix = np.asarray(X)
    except ValueError:
        raise PocketronError("the rows of X differ in length. Give each every feature.") from None
    if matrix.ndim:
        _check_rows(len(matrix))
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise PocketronError(
            f"X has shape {matrix.shape}, and needs a row for each example and a column for each "
            "feature. Write one example as [x], and one feature as x.reshape(-1, 1)."
        )
    check_shape(len(matrix), matrix.shape[1], "X")
    return matrix


def _check_rows(rows: int) -> None:
    if not rows:
        raise PocketronError("X is empty. Give at least one example.")


def _numbers(matrix: NDArray[Any], names: Sequence[str]) -> NDArray[np.float64]:
    if matrix.dtype.kind in "biuf":
        return np.ascontiguousarray(matrix, dtype=np.float64)
    values = np.empty(matrix.shape)
    for (row, column), value in np.ndenumerate(matrix):
        try:
            if matrix.dtype.kind in "cmM":  # which float() would cut down to something
                raise TypeError
            values[row, column] = np.nan if _is_missing(value) else float(value)
        except (TypeError, ValueError, OverflowError):
            raise PocketronError(
                f"{_locate(row)}, column {names[column]!r}: {quote(str(value))} is not a usable "
                "number. Turn the column into numbers, or leave it out."
            ) from None
    return values


def _is_missing(value: Any) -> bool:
    return value is None or str(value) in ("nan", "<NA>", "NaT")


def _vector(given: Any, rows: int, called: str) -> list[Any]:
    # As objects, lest NumPy turn [1, 2] into floats or strings for the sake of one odd entry.
    vector = np.asarray(given, dtype=None if hasattr(given, "shape") else object)
    if vector.shape not in ((rows,), (rows, 1)):
        raise PocketronError(
            f"{called} has shape {vector.shape}, and X has {rows} rows. Give one entry a row."
        )
    entries: list[Any] = vector.ravel().tolist()
    return entries


def _labels(y: Any, rows: int) -> Labels:
    entries = _vector(y, rows, "y")
    kinds = {np.dtype(kind).kind for kind in set(map(type, entries))}
    class_type: ClassType = "text"
    if kinds == {"b"}:
        class_type = "boolean"
    elif kinds <= set("iuf"):
        class_type = "float" if "f" in kinds else "integer"
    spellings = ["" if entry is None else str(entry) for entry in entries]
    if class_type == "float":
        spellings = ["" if "inf" in spelling else spelling for spelling in spellings]
    name = getattr(y, "name", None)
    return make_labels(spellings, _locate, (isinstance(name, str) and name) or None, class_type)


def _numbered(given: Any, rows: int, called: str) -> NDArray[np.int64]:
    entries = _vector(given, rows, f"{called}s")
    numbers = {entry: number for number, entry in enumerate(dict.fromkeys(entries))}
    for entry in filter(_is_missing, numbers):
        raise PocketronError(
            f"{_locate(entries.index(entry))}: the {called} is missing. "
            "Fill it in, or remove the row."
        )
    return np.array([numbers[entry] for entry in entries], dtype=np.int64)
