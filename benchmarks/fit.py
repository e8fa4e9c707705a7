"""`pocketron.Perceptron` beside scikit-learn's: the time to fit, and accuracy on digits.

    python benchmarks/fit.py TABLES FASHION

TABLES holds mnist5k.train.csv.gz and mnist5k.test.csv.gz, with the class in the column `label`.
FASHION holds Fashion-MNIST's files, as Debian's dataset-fashion-mnist installs them.
Times are CPU time on one thread, the best of a few runs, input checks included.
"""

import gzip
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
import typer
from accuracy import read
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_iris, make_classification
from sklearn.exceptions import ConvergenceWarning
from workloads import best_seconds, print_markdown

import pocketron
from pocketron.training.variants import Algorithm

EPOCHS = 5
SMALL_EPOCHS = 100
TURNS = 2
PATIENCE = 0.2


def digit_pairs(tables: Path) -> Iterator[list[str]]:
    parts = [read(tables / f"mnist5k.{part}.csv.gz") for part in ("train", "test")]
    for pair in ((0, 1), (3, 5)):
        train, test = ((X[np.isin(y, pair)] / 255, y[np.isin(y, pair)]) for X, y in parts)
        models = [pocketron.Perceptron(algorithm=name) for name in get_args(Algorithm)]
        models.append(linear_model.LogisticRegression(max_iter=1000))
        scores = (f"{100 * model.fit(*train).score(*test):.1f}" for model in models)
        yield [f"{pair[0]} against {pair[1]}", str(len(test[1])), *scores]


def tall(rows: int, classes: int) -> Any:
    X, y = make_classification(
        rows, 16, n_informative=12, n_classes=classes, n_clusters_per_class=1, random_state=0
    )
    return np.ascontiguousarray(X), y


def scattered(rows: int, columns: int, readings: int, classes: int) -> Any:
    random = np.random.default_rng(0)
    X = sparse.random(rows, columns, readings / columns, format="csr", random_state=random)
    y = (X @ random.normal(size=(columns, classes))).argmax(axis=1)
    return X, np.where(random.random(rows) < 0.1, 0, y)


def cases(fashion: Path) -> Iterator[tuple[str, Any, Any, str | None, int]]:
    """Each case's name, its examples, its penalty and the speed-up that it should reach."""
    for classes, target in ((2, 2), (10, 8)):
        X, y = tall(500_000, classes)
        yield "tall", X, y, None, target
    pixels, kinds = (
        np.frombuffer(gzip.decompress((fashion / name).read_bytes()), np.uint8, offset=offset)
        for name, offset in (("train-images-idx3-ubyte.gz", 16), ("train-labels-idx1-ubyte.gz", 8))
    )
    X = pixels.reshape(-1, 784) / 255
    yield "wide", X, kinds < 5, None, 2
    yield "wide", X, kinds, None, 8
    X, y = load_iris(return_X_y=True)
    y = np.roll(y, 1)  # so that no class is separable, which would end its training early
    yield "small", X, y == 1, None, 1
    yield "small", X, y, None, 1
    for shape, classes, penalty in (
        ((20_000, 50_000, 50), 2, None),
        ((20_000, 50_000, 50), 10, None),
        ((20_000, 50_000, 50), 2, "l2"),
        ((20_000, 50_000, 50), 2, "l1"),
        ((5_000, 20_000, 40), 2, "l1"),
        ((5_000, 20_000, 40), 10, "l1"),
        ((5_000, 20_000, 40), 2, "elasticnet"),
    ):
        X, y = scattered(*shape, classes)
        yield f"sparse, `{penalty}`" if penalty else "sparse", X, y, penalty, 1


def speed_up(ours: Callable[[], object], theirs: Callable[[], object], target: int) -> str:
    """They take turns, so that both meet the same conditions. The first turn may compile."""
    turns = [[best_seconds(call, PATIENCE) for call in (ours, theirs)] for _ in range(TURNS)]
    ratio = np.divide(*np.min(turns, axis=0)[::-1])
    figure = f"{ratio:.{1 if ratio >= 0.1 else 2}f}\N{MULTIPLICATION SIGN}"
    return figure if ratio >= target else f"**{figure}, a miss**"


def speeds(fashion: Path) -> Iterator[list[str]]:
    for name, X, y, penalty, target in cases(fashion):
        epochs, cells = EPOCHS if X.shape[0] > 1000 else SMALL_EPOCHS, []
        for shuffle in (True, False):
            ours, theirs = (
                kind(max_iter=epochs, tol=None, shuffle=shuffle, penalty=penalty)
                for kind in (pocketron.Perceptron, linear_model.Perceptron)
            )
            cells.append(speed_up(partial(ours.fit, X, y), partial(theirs.fit, X, y), target))
            assert ours.n_iter_ == theirs.n_iter_ == epochs
        cells.append(speed_up(partial(ours.predict, X[:1]), partial(theirs.predict, X[:1]), 1))
        shape = f"{X.shape[0]:,} \N{MULTIPLICATION SIGN} {X.shape[1]:,}"
        yield [f"{shape}, {name}", str(len(np.unique(y))), str(target), *cells]


def growth() -> Iterator[list[str]]:
    for rows in (125_000, 250_000, 500_000, 1_000_000):
        X, y = tall(rows, 10)
        model = pocketron.Perceptron(max_iter=EPOCHS, tol=None)
        tracemalloc.start()
        start = time.process_time()
        model.fit(X, y)
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [f"{rows:,}", f"{1e9 * seconds / rows:.0f}", f"{peak / rows:.0f}"]


def main(tables: Path, fashion: Path) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"{EPOCHS} epochs ({SMALL_EPOCHS} if small), and the speed-up over scikit-learn\n")
    headings = ("Data", "Classes", "Target", "Shuffled", "In order", "`predict`, one row")
    print_markdown(headings, speeds(fashion))
    print_markdown(("Rows", "ns a row", "Bytes a row"), growth())
    names = (f"`{name}`" for name in get_args(Algorithm))
    print_markdown(("Digits", "Test rows", *names, "Logistic regression"), digit_pairs(tables))


if __name__ == "__main__":
    typer.run(main)
