"""What each algorithm makes of a training run, and how that classifies."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron.training.loop import Indices, Lesson, Penalty, Trainer
from pocketron.training.multiclass import Scheme, side
from pocketron.training.variants import Algorithm

MOST_SURVIVORS = 1000
_FEWEST_CANDIDATES = 32
_POCKET_WORK = 3 * 10**8
"""Multiplications spent on checking candidates for the pocket. Judging a score counts as 200."""
_SURVIVOR_WEIGHTS = 2**27
_BLOCK = 2**21


@dataclass(frozen=True)
class Machine:
    """A trained perceptron of any kind, in floating point.

    `weights` is indexed by part, voter, row and feature, with the bias last. `votes` is indexed by
    part and voter. Unless the machine is voted, it is None and there is one voter. `updates`
    counts those of each epoch of training.
    """

    scheme: Scheme
    weights: NDArray[Any]
    votes: Floats | None = None
    updates: tuple[int, ...] = ()

    @property
    def rows(self) -> NDArray[Any]:
        """The weights of each row of the scheme. Voters are averaged by their votes."""
        if self.votes is None:
            return self.weights.reshape(self.scheme.rows, -1)
        rows: NDArray[Any] = np.einsum("pv,pvrj->prj", _shares(self.votes), self.weights)
        return rows.reshape(self.scheme.rows, -1)

    def row_scores(self, features: Any) -> Floats:
        """Each row's score or, if voted, the balance of its votes."""
        if self.votes is None:
            rows = self.rows
            scores: Floats = features @ rows[:, :-1].T + rows[:, -1]
            return scores
        balances = []
        for block in _blocks(np.arange(features.shape[0]), self.weights):
            sums = _sums(self.weights, features[block])
            winners = sums.argmax(axis=3, keepdims=True) == np.arange(sums.shape[3])
            ballots = winners if self.scheme.joint else side(sums)
            # Whole votes are added before they are divided, so that a tie is exactly zero.
            balance = np.einsum("npvr,pv->npr", ballots, self.votes)
            balance /= np.maximum(self.votes.sum(axis=1), 1)[:, None]
            balances.append(balance.reshape(len(block), -1))
        return np.concatenate(balances)

    def scores(self, features: Any) -> Floats:
        """Each class's score. The first of the highest wins."""
        return self.scheme.class_scores(self.row_scores(features))

    def heaviest(self, count: int) -> "Machine":
        """With at most `count` voters for each part."""
        if self.votes is None:
            return self
        keep = np.argsort(-self.votes, axis=1, kind="stable")[:, :count]
        parts = np.arange(len(keep))[:, None]
        return replace(self, weights=self.weights[parts, keep], votes=self.votes[parts, keep])

    def over_raw(self, mean: Floats, spread: Floats) -> "Machine":
        """The same for `x`, if this one was trained on `(x - mean) / spread`."""
        weights = self.weights / np.append(spread, 1)
        weights[..., -1] -= weights[..., :-1] @ mean
        return replace(self, weights=weights)


def make_trainer(
    algorithm: Algorithm,
    scheme: Scheme,
    start: NDArray[Any],
    examples: int,
    penalty: Penalty | None = None,
    voters: int = MOST_SURVIVORS,
) -> Trainer:
    """A trainer that keeps as many survivors as `algorithm` needs."""
    affordable = _POCKET_WORK // (examples * (start.size + 200 * len(start)))
    candidates = min(max(affordable, _FEWEST_CANDIDATES), MOST_SURVIVORS)
    survivors = {"pocket": candidates, "voted": voters}.get(algorithm, 0)
    return Trainer(scheme, start, penalty, min(survivors, _SURVIVOR_WEIGHTS // start.size + 1))


def conclude(algorithm: Algorithm, trainer: Trainer, lesson: Lesson, rows: Indices) -> Machine:
    """The machine that training has come to. The pocket is chosen on `rows` of the lesson."""
    scheme = trainer.scheme
    if algorithm == "voted":
        return Machine(scheme, *trainer.survivors())
    if algorithm == "pocket":
        candidates, reigns = trainer.survivors()
        wrong = errors(scheme, candidates, lesson, rows)
        wrong[:, 1:][reigns[:, 1:] == 0] = np.inf
        weights = candidates[np.arange(scheme.parts), wrong.argmin(axis=1)]
    else:
        weights = trainer.average() if algorithm == "averaged" else trainer.weights()
    return Machine(scheme, weights.reshape(scheme.parts, 1, -1, weights.shape[-1]))


def errors(scheme: Scheme, weights: NDArray[Any], lesson: Lesson, rows: Indices) -> Floats:
    """The weighted count of `rows` that each voter of each part gets wrong."""
    total = np.zeros(weights.shape[:2])
    for block in _blocks(rows, weights):
        sums, classes = _sums(weights, lesson.features[block]), lesson.classes[block]
        cost = lesson.importance[block, None] * lesson.data.emphasis[classes]
        if scheme.joint:
            wrong, cost = sums.argmax(axis=3) != classes[:, None, None], cost[:, :1]
        else:
            signs = scheme.signs[classes]
            wrong, cost = (sums[..., 0] > 0) != (signs > 0)[..., None], cost * np.abs(signs)
        total += np.einsum("npv,np->pv", wrong, cost)
    return total


def _sums(weights: NDArray[Any], features: Any) -> NDArray[Any]:
    flat = weights.reshape(-1, weights.shape[-1])
    sums: NDArray[Any] = features @ flat[:, :-1].T + flat[:, -1]
    return sums.reshape(-1, *weights.shape[:-1])


def _shares(votes: Floats) -> Floats:
    shares: Floats = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    return shares


def _blocks(rows: Indices, weights: NDArray[Any]) -> list[Indices]:
    """So many examples at a time that every voter's scores for them fit in memory."""
    size = min(_BLOCK * weights.shape[-1] // weights.size + 1, 4096)
    return [rows[start : start + size] for start in range(0, len(rows), size)]
