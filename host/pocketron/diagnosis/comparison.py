"""Other models, trained and judged on the same split."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pocketron.data.labels import checked_labels, indices_in
from pocketron.pipeline.holding_out import Split
from pocketron.pipeline.steps import Progress


@dataclass(frozen=True)
class Rival:
    name: str
    accuracy: float
    parameter_bytes: int


def compare(splits: list[Split], seed: int, progress: Progress) -> tuple[Rival, ...]:
    """scikit-learn's models on standardised readings. Their sizes are for float32 weights."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    seed %= 2**32
    models = {
        "logistic regression": LogisticRegression(max_iter=1000),
        "linear SVM": LinearSVC(dual=False),
        "MLP, 32 hidden units": MLPClassifier(
            (32,), learning_rate_init=0.005, alpha=0.001, random_state=seed
        ),
    }
    rivals = []
    for name, model in models.items():
        progress(f"Comparing with {name}")
        right = [_judge(make_pipeline(StandardScaler(), model), split) for split in splits]
        is_deep = isinstance(model, MLPClassifier)
        arrays = model.coefs_ + model.intercepts_ if is_deep else [model.coef_, model.intercept_]
        rivals.append(Rival(name, float(np.hstack(right).mean()), 4 * sum(map(np.size, arrays))))
    return tuple(rivals)


def _judge(model: Any, split: Split) -> Any:
    """Fit the model, and say of each unseen example whether it is right."""
    from sklearn.exceptions import ConvergenceWarning

    labels = checked_labels(split.seen)
    assert split.unseen.labels is not None
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(split.seen.values, labels.indices)
    return model.predict(split.unseen.values) == indices_in(split.unseen.labels, labels.names)
