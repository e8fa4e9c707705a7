import re
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from pocketron import PocketronError
from pocketron.data.arrays import from_arrays

ROWS = [[1, 2], [3, 0]]
frames = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])


@pytest.mark.parametrize("kind", [list, np.array, np.matrix, sparse.csr_array, pd.DataFrame])
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_anything_like_an_array_is_taken_by_position(kind):
    examples = from_arrays(kind(ROWS))
    assert (examples.names, examples.values.tolist()) == (("x0", "x1"), ROWS)
    assert from_arrays(kind(ROWS), names=["a", "b"]).names == ("a", "b")


@frames
def test_a_frame_keeps_its_names_but_not_its_ids_or_its_label(frame):
    table = frame({"id": [7, 9], "a": [1.5, 2], "on": [True, False], "kind": [0, 1]})
    examples = from_arrays(table, table["kind"])
    assert (examples.names, examples.values.tolist()) == (("a", "on"), [[1.5, 1], [2, 0]])
    assert (examples.labels.column, len(examples.notes)) == ("kind", 2)


@frames
def test_a_frame_is_matched_to_a_model_by_name(frame):
    table = frame({"b": [2], "remark": ["fine"], "a": [1]})
    assert from_arrays(table, names=["a", "b"]).values.tolist() == [[1, 2]]
    with pytest.raises(PocketronError, match="no column 'c'"):
        from_arrays(table, names=["a", "c"])


@pytest.mark.parametrize(
    ("y", "names", "class_type"),
    [
        ([10, 9], ("9", "10"), "integer"),
        (np.array([[1.0], [0.5]]), ("0.5", "1"), "float"),
        ([True, False], ("False", "True"), "boolean"),
        (["1.0", " a"], (" a", "1.0"), "text"),
        (pd.Series(["q", "p"], dtype="category"), ("p", "q"), "text"),
        (pl.Series([2, 1]), ("1", "2"), "integer"),
    ],
)
def test_classes_remember_their_type(y, names, class_type):
    labels = from_arrays(ROWS, y).labels
    assert (labels.names, labels.class_type) == (names, class_type)


def test_groups_are_numbered():
    assert from_arrays([[1], [2], [3]], groups=["b", "a", "b"]).groups.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("X", "settings", "message"),
    [
        ([[1, 2], [3, None]], {}, "row 1, column 'x1': the value is missing"),
        ([[1, np.inf]], {}, "row 0, column 'x1': the value is infinite"),
        ([[1, "two"]], {}, "row 0, column 'x1': 'two' is not"),
        ([[1j]], {}, "is not a usable number"),
        (np.ma.masked_equal(ROWS, 0), {}, "row 1, column 'x1': the value is missing"),
        (pd.DataFrame({"a": pd.array([1, None])}), {}, "row 1, column 'a': the value is missing"),
        (pl.DataFrame({"a": [1, None]}), {}, "row 1, column 'a': the value is missing"),
        ([[1, 2], [3]], {}, "differ in length"),
        ([1, 2], {}, "shape (2,)"),
        ([], {}, "empty"),
        (np.zeros((1, 9000)), {}, "limit is 8,192"),
        (ROWS, {"names": ["a"]}, "the model takes 1"),
        (ROWS, {"y": [1]}, "X has 2 rows"),
        (ROWS, {"y": [1, np.nan]}, "row 1: the class is missing"),
        (ROWS, {"y": [1, np.inf]}, "row 1: the class is missing"),
        (ROWS, {"groups": [1, None]}, "row 1: the group is missing"),
    ],
)
def test_a_fault_is_named_with_its_place(X, settings, message):
    with pytest.raises(PocketronError, match=re.escape(message)):
        from_arrays(X, **settings)


def test_columns_called_by_integers_are_matched_by_name():
    frame = pd.DataFrame(ROWS)
    swapped = frame[[1, 0]]
    assert from_arrays(swapped, names=["x0", "x1"]).values.tolist() == ROWS
    assert from_arrays(swapped, names=["0", "1"]).values.tolist() == ROWS
    assert from_arrays(swapped.assign(note="fine"), names=["x0", "x1"]).values.tolist() == ROWS
    trained = from_arrays(swapped)
    assert (trained.names, trained.values.tolist()) == (("x1", "x0"), [[2, 1], [0, 3]])
    assert from_arrays(frame, names=trained.names).values.tolist() == [[2, 1], [0, 3]]
    with pytest.raises(PocketronError, match="no column 'a'"):
        from_arrays(swapped, names=["a", "b"])


@frames
def test_columns_of_different_types_keep_their_values_and_a_date_is_no_number(frame):
    table = frame({"a": np.float32([0.5, 2]), "b": [2**24 + 1, 3], "day": [date(2024, 1, 1)] * 2})
    assert from_arrays(table, names=["b", "a"]).values.tolist() == [[2**24 + 1, 0.5], [3, 2]]
    with pytest.raises(PocketronError, match="column 'day'"):
        from_arrays(table, names=["a", "day"])
