"""How the integer learner fares in the field: drift, no change, wrong labels, new classes, merging.

    python benchmarks/field.py FOLDER [--trial NAME]... [--seeds 10]

FOLDER holds NAME.train.csv.gz and NAME.test.csv.gz as for accuracy.py, and gas_drift.stream.csv.gz,
whose column `batch` is time, and watch_exercises.imu.csv.gz.
Figures are in percent or points, as means over the seeds.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer
from accuracy import Table, read
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import StandardScaler
from windows import CHANNELS, train_watch, watch

import pocketron
from pocketron import Model
from pocketron.cli.console import out, print_table
from pocketron.data.arrays import from_arrays
from pocketron.features import features_of
from pocketron.field.merging import merge
from pocketron.quantising.spares import with_spare_classes
from pocketron.reference.forward import input_levels

Figures = dict[str, dict[str, float]]
"""For each row of a table, its figures by heading."""

FIRST_EXAMPLES = (10, 50, 200)
FURTHER_EXAMPLES = 5000
WRONG_LABELS = 0.05
LESSONS = 20
DEVICES = 5


def accuracy(model: Model, table: Table) -> float:
    return 100 * model.evaluate(*table).accuracy


def after(model: Model, X: Any, y: Any) -> Model:
    learner = replace(model)
    learner.learn(X, y)
    return learner


@cache
def split(folder: Path, name: str) -> tuple[Table, Table]:
    return read(folder / f"{name}.train.csv.gz"), read(folder / f"{name}.test.csv.gz")


@cache
def gas(folder: Path, seed: int) -> tuple[Model, Table, Table]:
    """A model of batches 1 and 2, their rows, and the later batches' rows, shuffled within each."""
    frame = pl.read_csv(folder / "gas_drift.stream.csv.gz", infer_schema_length=None)
    frame = frame.sample(fraction=1, shuffle=True, seed=seed).sort("batch", maintain_order=True)
    early, late = (
        (part.drop("label", "batch").to_numpy(), part["label"].to_numpy())
        for part in (frame.filter(pl.col("batch") <= 2), frame.filter(pl.col("batch") > 2))
    )
    return pocketron.train(*early, seed=seed), early, late


def drift(folder: Path, seed: int) -> Figures:
    """Predict and then learn each later row, beside scikit-learn's passive-aggressive learner."""
    model, early, late = gas(folder, seed)
    scaler = StandardScaler().fit(early[0])
    peer = SGDClassifier(penalty=None, learning_rate="pa1", eta0=1.0, random_state=seed)
    peer.fit(scaler.transform(early[0]), early[1])
    right = 0
    for x, label in zip(scaler.transform(late[0]), late[1], strict=True):
        # Its one-against-rest update, written out: `partial_fit` takes a millisecond a row.
        scores, signs = peer.coef_ @ x + peer.intercept_, np.where(peer.classes_ == label, 1, -1)
        right += peer.classes_[scores.argmax()] == label
        steps = signs * np.minimum(np.maximum(1 - signs * scores, 0) / (x @ x), 1)
        peer.coef_ += np.outer(steps, x)
        peer.intercept_ += steps
    figures = {
        "frozen": accuracy(model, late),
        "learning": 100 * replace(model).learn(*late).accuracy,
        "float passive-aggressive": 100 * right / len(late[1]),
    }
    return {"gas_drift": figures}


def numeric_sets(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.train.csv.gz")):
        name = path.name.removesuffix(".train.csv.gz")
        if np.issubdtype(split(folder, name)[0][0].dtype, np.number):
            yield name


def harm(folder: Path, seed: int) -> Figures:
    """The change in test accuracy after further examples from the training file."""
    figures, random = {}, np.random.default_rng(seed)
    for name in numeric_sets(folder):
        (X, y), test = split(folder, name)
        model = pocketron.train(X, y, seed=seed)
        rows = random.integers(len(y), size=FURTHER_EXAMPLES)
        wrong = random.random(len(rows)) < WRONG_LABELS
        noisy = np.where(wrong, random.choice(np.unique(y), len(rows)), y[rows])
        frozen = accuracy(model, test)
        figures[name] = {
            "frozen": frozen,
            "right labels": accuracy(after(model, X[rows], y[rows]), test) - frozen,
            "5% random": accuracy(after(model, X[rows], noisy), test) - frozen,
        }
    return figures


def first_examples(folder: Path, seed: int) -> Figures:
    """The change in test accuracy after a few examples, from a fifth that training left out."""
    figures = {}
    for name in numeric_sets(folder):
        (X, y), test = split(folder, name)
        rows = np.delete(np.arange(len(y)), np.unique(y, return_index=True)[1])  # keep each class
        fresh = np.random.default_rng(seed).permutation(rows)[: len(y) // 5]
        seen = np.delete(np.arange(len(y)), fresh)
        model = pocketron.train(X[seen], y[seen], seed=seed)
        frozen = accuracy(model, test)
        lessons = (np.resize(fresh, count) for count in FIRST_EXAMPLES)
        figures[name] = {
            f"after {len(rows)}": accuracy(after(model, X[rows], y[rows]), test) - frozen
            for rows in lessons
        }
    means = {key: mean(row[key] for row in figures.values()) for key in figures[name]}
    return {**figures, "mean": means}


def new_class(folder: Path, seed: int) -> Figures:
    """Each class is left out of training in turn, and then taught as a spare class."""
    figures, random = {}, np.random.default_rng(seed)
    for name in ("pendigits", "dry_bean"):
        (X, y), (test_X, test_y) = split(folder, name)
        results = []
        for label in np.unique(y):
            old = y != label
            model = pocketron.train(X[old], y[old], seed=seed)
            levels = input_levels(model.program.stage, X[old])[0]
            classes = np.array([model.classes.tolist().index(each) for each in y[old]])
            model.program = with_spare_classes(model.program, levels, classes, 1)
            model.rename({"spare 1": str(label)})
            taught = after(model, random.choice(X[~old], LESSONS, replace=False), [label] * LESSONS)
            new, others = (
                (test_X[part], test_y[part]) for part in (test_y == label, test_y != label)
            )
            results.append(
                (accuracy(taught, new), accuracy(taught, others) - accuracy(model, others))
            )
        recall, change = np.mean(results, axis=0)
        figures[name] = {"recall of the new class": recall, "change of the old": change}
    return figures


def merging(folder: Path, seed: int) -> Figures:
    """Each device meets two gases, in its own share of the later rows. A fifth is held out."""
    model, _, (X, y) = gas(folder, seed)
    random = np.random.default_rng(seed)
    held = random.random(len(y)) < 0.2
    owners, gases = random.integers(DEVICES, size=len(y)), random.permutation(np.unique(y))
    met = [~held & (owners == n) & np.isin(y, gases[n : n + 2]) for n in range(DEVICES)]
    devices = {f"device {n}": after(model, X[rows], y[rows]) for n, rows in enumerate(met)}
    test = X[held], y[held]
    figures = {
        "frozen": accuracy(model, test),
        "best device": max(accuracy(device, test) for device in devices.values()),
        "merged": accuracy(merge(model, devices), test),
    }
    return {"gas_drift": figures}


def new_wearer(folder: Path, seed: int) -> Figures:
    """Each person of watch_exercises left out in turn, then 50 of their windows labelled."""
    frame, random = watch(folder), np.random.default_rng(seed)
    gains = []
    for person in frame["subject"].unique().sort():
        model = _without(folder, person)
        rows = frame.filter(pl.col("subject") == person)
        stream = from_arrays(rows[CHANNELS], rows["label"], recordings=rows["recording"])
        windows = features_of(model.program, stream)
        X, y = windows.values, model.classes[model.true_classes(windows)]
        taught = random.permutation(len(y))[:50]
        # A window that overlaps a lesson would flatter the learner.
        fresh = np.setdiff1d(np.arange(len(y)), taught[:, None] + [-1, 0, 1])
        head = replace(model, program=replace(model.program, window=None))
        learner = after(head, X[taught], y[taught])
        gains.append([accuracy(each, (X[fresh], y[fresh])) for each in (head, learner)])
    frozen, learning = np.mean(gains, axis=0)
    return {"watch_exercises": {"frozen": frozen, "learning": learning, "gain": learning - frozen}}


@cache
def _without(folder: Path, person: int) -> Model:
    return train_watch(watch(folder).filter(pl.col("subject") != person))


TRIALS: dict[str, Callable[[Path, int], Figures]] = {
    trial.__name__: trial for trial in (drift, new_wearer, first_examples, harm, new_class, merging)
}


def main(
    folder: Path,
    trial: Annotated[list[str] | None, typer.Option(help=", ".join(TRIALS))] = None,
    seeds: int = 10,
) -> None:
    warnings.simplefilter("ignore")  # drifted readings are clipped, and the model says so
    for name in trial or TRIALS:
        runs = [TRIALS[name](folder, seed) for seed in range(seeds)]
        out.print(f"\n{TRIALS[name].__doc__}", style="bold")
        headings = list(next(iter(runs[0].values())))
        print_table(
            ("set", *headings),
            (
                [row, *(f"{np.mean([run[row][each] for run in runs]):.2f}" for each in headings)]
                for row in runs[0]
            ),
        )


if __name__ == "__main__":
    typer.run(main)
