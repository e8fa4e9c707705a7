"""Sharing several classes out among rows of weights."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.training.variants import Multiclass


@dataclass(frozen=True)
class Scheme:
    """`signs[k, row]` is the side of that row's boundary on which class k belongs, or 0.

    A *part* learns on its own: it is one row or, in the joint scheme, all of them.
    """

    name: Multiclass
    signs: NDArray[np.float64]

    @property
    def joint(self) -> bool:
        return self.name == "joint"

    @property
    def coded(self) -> bool:
        """Whether the rows vote on the class, rather than score a class each."""
        return self.name in ("ovo", "ecoc")

    @property
    def rows(self) -> int:
        return int(self.signs.shape[1])

    @property
    def parts(self) -> int:
        return 1 if self.joint else self.rows

    def class_scores(self, row_scores: NDArray[Any]) -> NDArray[Any]:
        """If the rows vote, a class scores the number that agree with it."""
        scores: NDArray[Any] = row_scores
        if self.coded:
            scores = (side(row_scores) @ self.signs.T + np.abs(self.signs).sum(axis=1)) / 2
        elif self.rows == 1:
            scores = row_scores * self.signs.T
        return scores


def make_scheme(name: Multiclass, classes: int) -> Scheme:
    """Two classes need one boundary, with the second class on its positive side."""
    if classes == 2 and name != "joint":
        return Scheme("ovr", np.array([[-1.0], [1.0]]))
    if name == "ovo":
        return Scheme(name, pair_signs(classes))
    if name == "ecoc":
        return Scheme(name, _code_book(classes))
    return Scheme(name, 2 * np.eye(classes) - 1)


def pair_signs(classes: int) -> NDArray[np.float64]:
    """A column for each pair of classes, with the earlier one on the positive side."""
    signs = np.zeros((classes, classes * (classes - 1) // 2))
    for column, pair in enumerate(combinations(range(classes), 2)):
        signs[pair, column] = 1, -1
    return signs


def side(scores: NDArray[Any]) -> NDArray[np.float64]:
    """The sign as a device takes it: +1 at zero."""
    return np.where(scores >= 0, 1.0, -1.0)


def _code_book(classes: int) -> NDArray[np.float64]:
    """Rows of a Hadamard matrix, so that any two classes differ in over half of the columns.

    The matrix has at least 16 columns, which for up to five classes gives every possible split.
    """
    matrix = np.ones((1, 1))
    while len(matrix) < max(classes, 16):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    rows = [0, 1, 2, 4, 8, *(row for row in range(len(matrix)) if row not in (0, 1, 2, 4, 8))]
    splits = np.unique(matrix[rows[:classes]], axis=1)
    return np.ascontiguousarray(splits[:, splits.min(axis=0) < 0])
