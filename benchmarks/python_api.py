"""The CPU time of each call in the Python API, on each workload.

python benchmarks/python_api.py TABLES [--only WORKLOAD]
"""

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
from pocketron.engines.tools import scratch

PATIENCE = 0.2
"""Seconds after which a call is not made again."""


def calls(workload: Workload, folder: Path) -> dict[str, Callable[[], object]]:
    (X, y), model = workload.arrays(), workload.train()
    one, names = workload.options.get("window", 1), list(model.input_names)
    polars: pl.Series | pl.DataFrame
    if model.program.text:
        rows, pandas, polars = X, pd.Series(X), pl.Series(X)
    else:
        rows, pandas, polars = X.tolist(), pd.DataFrame(X, columns=names), pl.DataFrame(X, names)
    timed: dict[str, Callable[[], object]] = {
        "`train`": lambda: pocketron.train(X, y, **workload.options),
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
    learning = copy(model)
    if not (model.program.text or model.program.window):
        hidden = workload.options.get("hidden")
        last = MLPClassifier(hidden, max_iter=20, random_state=0) if hidden else RidgeClassifier()
        fitted = make_pipeline(StandardScaler(), last).fit(X, y)
        timed["`convert`"] = lambda: pocketron.convert(fitted, X)
    return timed


def milliseconds(workload: Workload) -> dict[str, float]:
    with scratch({}) as folder:
        timed = calls(workload, folder)
        return {name: 1000 * best_seconds(call, PATIENCE) for name, call in timed.items()}


def main(tables: Path, only: Only = None) -> None:
    warnings.simplefilter("ignore")
    print_columns(
        "Milliseconds", {each.name: milliseconds(each) for each in workloads(tables, only)}
    )


if __name__ == "__main__":
    typer.run(main)
