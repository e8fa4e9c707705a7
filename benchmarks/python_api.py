"""The CPU time of each call in the Python API, on each workload.

python benchmarks/python_api.py TABLES [--only WORKLOAD]
"""

import time
import warnings
from collections.abc import Callable
from copy import copy
from pathlib import Path

import pandas as pd  # type: ignore[import-untyped]
import polars as pl
import typer
from sklearn.linear_model import RidgeClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from workloads import Only, Workload, best_seconds, print_columns, workloads

import pocketron
from pocketron import Model
from pocketron.engines.tools import scratch

PATIENCE = 0.3
"""Seconds after which a call is not made again."""


def calls(workload: Workload, model: Model, folder: Path) -> dict[str, Callable[[], object]]:
    (X, y), learning = workload.arrays(), copy(model)
    one, names = workload.options.get("window", 1), list(model.input_names)
    polars: pl.Series | pl.DataFrame
    if model.program.text:
        rows, pandas, polars = X, pd.Series(X), pl.Series(X)
    else:
        rows, pandas, polars = X.tolist(), pd.DataFrame(X, columns=names), pl.DataFrame(X, names)
    timed: dict[str, Callable[[], object]] = {
        "`save`": lambda: model.save(folder / "model.json"),
        "`load`": lambda: pocketron.load(folder / "model.json"),
        "`predict`, an array": lambda: model.predict(X),
        "`predict`, lists": lambda: model.predict(rows),
        "`predict`, pandas": lambda: model.predict(pandas),
        "`predict`, Polars": lambda: model.predict(polars),
        "`predict`, one example": lambda: model.predict(X[:one]),
        "`predict`, one in pandas": lambda: model.predict(pandas[:one]),
        "`predict`, one in Polars": lambda: model.predict(polars[:one]),
        "`scores`": lambda: model.scores(X),
        "`confidence`": lambda: model.confidence(X),
        "`evaluate`": lambda: model.evaluate(X, y),
        "`learn`": lambda: copy(model).learn(X, y),
        "`learn`, one example": lambda: learning.learn(X[:one], y[:one]),
        "`export`, C": lambda: model.export("c", folder),
        "`export`, MicroPython": lambda: model.export("micropython", folder),
    }
    if not (model.program.text or model.program.window):
        hidden = workload.options.get("hidden")
        last = MLPClassifier(hidden, max_iter=20, random_state=0) if hidden else RidgeClassifier()
        fitted = make_pipeline(StandardScaler(), last).fit(X, y)
        timed["`convert`"] = lambda: pocketron.convert(fitted, X)
    return timed


def milliseconds(workload: Workload) -> dict[str, float]:
    start, model = time.process_time(), workload.train()
    seconds = {"`train`": time.process_time() - start}
    with scratch({}) as folder:
        for name, call in calls(workload, model, folder).items():
            seconds[name] = best_seconds(call, PATIENCE)
    return {name: 1000 * each for name, each in seconds.items()}


def main(tables: Path, only: Only = None) -> None:
    warnings.simplefilter("ignore")
    for X in [[0], [1]], ["no", "yes"]:  # to import and compile outside the timing
        pocketron.train(X, [0, 1])
    print_columns(
        "Milliseconds", {each.name: milliseconds(each) for each in workloads(tables, only)}
    )


if __name__ == "__main__":
    typer.run(main)
