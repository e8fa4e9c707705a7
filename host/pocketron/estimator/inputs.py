"""Checking and preparing what a user passes to the estimator."""

from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Perceptron as Original
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from pocketron.quantising.ranges import Floats
from pocketron.training.loop import Indices
from pocketron.training.multiclass import Scheme
from pocketron.training.variants import Algorithm, Multiclass
from pocketron_codegen.errors import PocketronError

CONSTRAINTS = {
    **Original._parameter_constraints,
    "algorithm": [StrOptions(set(get_args(Algorithm)))],
    "multiclass": [StrOptions(set(get_args(Multiclass)))],
    "rule": [StrOptions({"sign", "zero_one"})],
    "margin": [Interval(Real, 0, None, closed="left")],
    "max_voters": [Interval(Integral, 1, None, closed="left")],
    "trace": ["boolean"],
}

FLOATS = [np.float64, np.float32]


def checked_examples(estimator: Any, X: Any, y: Any, dtypes: list[Any], first: bool) -> Any:
    """X as the loop reads it, and y. To save a pass, NaN and infinity are left to the loop."""
    ready = _is_ready(X, dtypes) and type(y) is np.ndarray and y.shape == X.shape[:1]
    ready = ready and y.dtype.kind in "biuU"
    checks = {"accept_sparse": "csr", "dtype": dtypes, "order": "C", "ensure_all_finite": False}
    X, y = validate_data(estimator, X, y, reset=first, skip_check_array=ready, **checks)
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X, y


def checked_questions(estimator: Any, X: Any) -> Any:
    """X to predict from. scikit-learn's full check would take most of the time of one row."""
    with np.errstate(all="ignore"):
        ready = _is_ready(X, FLOATS) and np.isfinite(X.sum())
    checks = {"accept_sparse": "csr", "dtype": FLOATS}
    return validate_data(estimator, X, reset=False, skip_check_array=ready, **checks)


def _is_ready(X: Any, dtypes: list[Any]) -> bool:
    is_matrix = type(X) is np.ndarray and X.ndim == 2 and X.size > 0
    return is_matrix and X.dtype in dtypes and X.flags.c_contiguous


def find_classes(y: NDArray[Any]) -> NDArray[Any]:
    if y.dtype.kind not in "biuU":
        check_classification_targets(y)
    is_small = y.dtype.kind == "i" and y.min() >= 0 and y.max() < len(y)
    classes = np.flatnonzero(np.bincount(y)).astype(y.dtype) if is_small else np.unique(y)
    if len(classes) < 2:
        raise PocketronError("y has only one class. Add examples of a second class.")
    return classes


def class_indices(y: NDArray[Any], classes: NDArray[Any]) -> Indices:
    if y.dtype.kind == classes.dtype.kind == "i" and classes[-1] - classes[0] == len(classes) - 1:
        indices: Indices = np.subtract(y, classes[0], dtype=np.int64)
        if indices.min() >= 0 and indices.max() < len(classes):
            return indices
    indices = np.searchsorted(classes, y)
    unknown = classes.take(indices, mode="clip") != y
    if unknown.any():
        raise PocketronError(
            f"y has the class {y[unknown].tolist()[0]!r}, which is not among {classes.tolist()}. "
            "List every class in the first call to partial_fit."
        )
    return indices


def emphasis(class_weight: Any, classes: NDArray[Any], y: Any, scheme: Scheme) -> Floats | None:
    """By class and row. As in scikit-learn, one against the rest weighs only the one."""
    if class_weight is None:
        return None
    weights = compute_class_weight(class_weight, classes=classes, y=y)[:, None]
    against_rest = scheme.name == "ovr" and scheme.rows > 1
    return np.where(against_rest & (scheme.signs < 0), 1.0, weights)


def starting_weights(scheme: Scheme, X: Any, coef: Any, intercept: Any) -> NDArray[Any]:
    start = np.zeros((scheme.rows, X.shape[1] + 1), X.dtype)
    for name, given, place in (
        ("coef", coef, start[:, :-1]),
        ("intercept", intercept, start[:, -1]),
    ):
        if given is None:
            continue
        given = np.asarray(given, float)
        if given.shape not in (place.shape, place.shape[1:] if scheme.rows == 1 else None):
            raise PocketronError(
                f"the initial {name} has the shape {given.shape}, and must have {place.shape}."
            )
        if not np.isfinite(given).all():
            raise PocketronError(f"the initial {name} must be finite.")
        place[...] = given
    return start
