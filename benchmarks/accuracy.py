"""Test accuracy of the integer models beside scikit-learn's, and the time that training takes.

    python benchmarks/accuracy.py FOLDER [--hidden N]

FOLDER holds NAME.train.csv.gz and NAME.test.csv.gz, with the class in the column `label`.
Sets with other text columns are passed over.
"""

import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import typer
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pocketron
from pocketron.cli.console import print_table
from pocketron.data.arrays import from_arrays
from pocketron.data.labels import checked_labels
from pocketron.quantising.input_type import choose_input_type
from pocketron.reference.forward import input_levels
from pocketron.training.fitting import fit_program
from pocketron.training.options import Options

Table = tuple[Any, Any]


def read(path: Path) -> Table:
    frame = pl.read_csv(path, infer_schema_length=None)
    return frame.drop("label").to_numpy(), frame["label"].to_numpy()


def tables(folder: Path) -> Iterator[tuple[str, Table, Table]]:
    """Each numeric set's name, and its training and test tables."""
    paths = sorted(folder.glob("*.train.csv*"))
    if not paths:
        raise typer.BadParameter(f"{folder} has no NAME.train.csv.gz")
    for path in paths:
        train, test = read(path), read(path.with_name(path.name.replace(".train.", ".test.")))
        if np.issubdtype(train[0].dtype, np.number):
            yield path.name.split(".")[0], train, test


def measure_hidden(train: Table, test: Table, seed: int, units: int) -> list[float]:
    """The accuracy in percent after and before rounding, then the CPU seconds of one fit."""
    examples, options = from_arrays(*train), Options(seed=seed, hidden=units)
    labels, start = checked_labels(examples), time.process_time()
    fit = fit_program(examples, labels, choose_input_type(examples), options)
    seconds = time.process_time() - start
    model = pocketron.Model(fit.program, labels.class_type)
    unrounded = model.classes[fit.unrounded(input_levels(fit.program.stage, test[0])[0]).argmax(1)]
    return [100 * model.evaluate(*test).accuracy, 100 * np.mean(unrounded == test[1]), seconds]


def measure(train: Table, test: Table, seed: int) -> list[float]:
    """The accuracy in percent of Pocketron and of each rival, then Pocketron's seconds."""
    start = time.perf_counter()
    model = pocketron.train(*train, seed=seed)
    seconds = time.perf_counter() - start
    rivals = (Perceptron(random_state=seed), LogisticRegression())
    accuracies = [model.evaluate(*test).accuracy] + [
        make_pipeline(StandardScaler(), rival).fit(*train).score(*test) for rival in rivals
    ]
    return [100 * accuracy for accuracy in accuracies] + [seconds]


def main(folder: Path, seeds: int = 3, hidden: int = 0) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    pocketron.train(np.arange(100)[:, None], np.arange(100) // 50)  # compile outside the timing
    run = partial(measure_hidden, units=hidden) if hidden else measure
    results = {
        name: np.mean([run(train, test, seed) for seed in range(seeds)], axis=0)
        for name, train, test in tables(folder)
    }
    results["mean"] = np.mean(list(results.values()), axis=0)
    print_table(
        ("set", "Pocketron", *(["unrounded"] if hidden else ["Perceptron", "logistic"]), "seconds"),
        ([name, *(f"{figure:.2f}" for figure in row)] for name, row in results.items()),
    )


if __name__ == "__main__":
    typer.run(main)
