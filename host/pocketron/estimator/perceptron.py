"""`pocketron.Perceptron`"""

import warnings
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs  # type: ignore[import-untyped]
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.utils import assert_all_finite, check_random_state
from sklearn.utils.validation import _check_sample_weight, check_is_fitted

from pocketron.estimator import inputs
from pocketron.estimator.epochs import Run, Update, Validate
from pocketron.quantising.ranges import Floats
from pocketron.training.loop import Indices, Lesson, Penalty, Rule
from pocketron.training.machine import MOST_SURVIVORS, Machine, conclude, errors, make_trainer
from pocketron.training.multiclass import make_scheme
from pocketron.training.stopping import Stopping
from pocketron.training.variants import Algorithm, Multiclass
from pocketron_codegen.errors import PocketronError

_BATCH = 4096
"""About the number of steps whose order is drawn at once, on small data."""


class Perceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The perceptron family. It takes the parameters of scikit-learn's `Perceptron`, and these:

    algorithm: "plain" ends with the last weights, "pocket" with the best on the training data and
        "averaged" with their mean. "voted" lets each vote for as many steps as it lasted.
    multiclass: "ovr", "ovo", "ecoc", or "joint": the true class against its strongest rival.
    margin: an example is a mistake unless y·score is more than this.
    rule: "sign", or "zero_one", where a score of exactly zero predicts the second class.
    max_voters: how many of the heaviest voters are kept for each boundary.
    trace: whether to record every update in `trace_`.

    `mistakes_` counts the mistakes in each epoch. `stop_reason_` is "separated", "no progress"
    or "epoch cap".

    >>> import pocketron
    >>> X = [[2, 3], [3, 1], [1, 2], [7, 8], [8, 6], [9, 9]]
    >>> fitted = pocketron.Perceptron(shuffle=False).fit(X, [-1, -1, -1, 1, 1, 1])
    >>> fitted.coef_.tolist(), fitted.intercept_.tolist()
    ([[0.0, 1.0]], [-5.0])
    >>> sum(fitted.mistakes_), fitted.stop_reason_
    (9, 'separated')
    """

    _parameter_constraints = inputs.CONSTRAINTS

    def __init__(
        self,
        *,
        algorithm: Algorithm = "plain",
        multiclass: Multiclass = "ovr",
        margin: float = 0.0,
        rule: str = "sign",
        max_voters: int = MOST_SURVIVORS,
        trace: bool = False,
        penalty: str | None = None,
        alpha: float = 0.0001,
        l1_ratio: float = 0.15,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float | None = 1e-3,
        shuffle: bool = True,
        verbose: int = 0,
        eta0: float = 1.0,
        n_jobs: int | None = None,
        random_state: Any = 0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        class_weight: Any = None,
        warm_start: bool = False,
    ) -> None:
        self.algorithm, self.multiclass = algorithm, multiclass
        self.margin, self.rule = margin, rule
        self.max_voters, self.trace, self.verbose, self.n_jobs = max_voters, trace, verbose, n_jobs
        self.penalty, self.alpha, self.l1_ratio = penalty, alpha, l1_ratio
        self.fit_intercept, self.eta0, self.class_weight = fit_intercept, eta0, class_weight
        self.max_iter, self.tol, self.n_iter_no_change = max_iter, tol, n_iter_no_change
        self.early_stopping, self.validation_fraction = early_stopping, validation_fraction
        self.shuffle, self.random_state, self.warm_start = shuffle, random_state, warm_start

    def fit(
        self,
        X: Any,
        y: Any,
        coef_init: Any = None,
        intercept_init: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Train until the classes are separated, progress ends or `max_iter` is reached."""
        self._validate_params()
        X, y = inputs.checked_examples(self, X, y, inputs.FLOATS, first=True)
        if self.warm_start and hasattr(self, "coef_"):
            coef_init = self.coef_ if coef_init is None else coef_init
            intercept_init = self.intercept_ if intercept_init is None else intercept_init
        self._begin(X, inputs.find_classes(y), coef_init, intercept_init)
        self._train(X, y, sample_weight, self.max_iter)
        if self.stop_reason_ == "epoch cap":
            warnings.warn(
                f"Stopped at the cap of {self.max_iter:,} epochs, with {self.mistakes_[-1]:,} "
                "mistakes in the last. Scale the features or raise max_iter. If the classes "
                "overlap (see pocketron.separability), use algorithm='averaged' or 'pocket'.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Train for one more epoch on these examples. The first call must list all `classes`."""
        if self.early_stopping or self.class_weight == "balanced":
            raise PocketronError(
                "early_stopping and class_weight='balanced' need all the data at once. "
                "Use fit, or turn early_stopping off and give the class weights as a dict."
            )
        if not hasattr(self, "machine_"):
            if classes is None:
                raise PocketronError("classes must be passed on the first call to partial_fit.")
            self._validate_params()
            X, y = inputs.checked_examples(self, X, y, inputs.FLOATS, first=True)
            self._begin(X, inputs.find_classes(np.asarray(classes)), None, None)
        else:
            X, y = inputs.checked_examples(self, X, y, [self._dtype], first=False)
            if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                raise PocketronError(f"classes must stay {self.classes_.tolist()}, as at first.")
            if self._is_altered():
                self._begin(X, self.classes_, self.coef_, self.intercept_)
        assert_all_finite(X, input_name="X")  # first, so that a bad batch spoils nothing
        self._trainer.restart_penalty()
        self._train(X, y, sample_weight, 1)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Each class's score or, for two classes, the second's. "ovo" and "ecoc" count votes."""
        if not hasattr(self, "machine_"):  # which is quicker than the check itself
            check_is_fitted(self, "machine_")
        X = inputs.checked_questions(self, X)
        if self.machine_.votes is None:  # users of scikit-learn may have assigned to these
            scores: Floats = X @ self.coef_.T + self.intercept_
        else:
            scores = self.machine_.row_scores(X)
        return (
            scores[:, 0] if len(self.classes_) == 2 else self.machine_.scheme.class_scores(scores)
        )

    def predict(self, X: Any) -> NDArray[Any]:
        scores = self.decision_function(X)
        second = np.greater_equal if self.rule == "zero_one" else np.greater
        winners: Indices = scores.argmax(axis=1) if scores.ndim == 2 else second(scores, 0) * 1
        return self.classes_[winners]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _begin(self, X: Any, classes: NDArray[Any], coef: Any, intercept: Any) -> None:
        scheme = make_scheme("ovr" if len(classes) == 2 else self.multiclass, len(classes))
        if scheme.joint and self.rule == "zero_one":
            raise PocketronError("rule='zero_one' needs boundaries. Use another multiclass.")
        start = inputs.starting_weights(scheme, X, coef, intercept)
        self._trainer = make_trainer(
            self.algorithm, scheme, start, X.shape[0], self._penalty(), self.max_voters
        )
        if self.algorithm == "averaged":
            self._trainer.start_average()
        self._dtype, self._begun_with = X.dtype, self._fixed_settings()
        self.classes_: NDArray[Any] = classes
        self.t_ = 1.0
        self.mistakes_: list[int] = []
        self.trace_: list[Update] | None = [] if self.trace else None

    def _fixed_settings(self) -> tuple[Any, ...]:
        return self.algorithm, self.multiclass, self.max_voters, self.trace, self._penalty()

    def _is_altered(self) -> bool:
        """Whether the user has since changed the weights, or a setting that the trainer holds."""
        weights = np.column_stack([self.coef_, self.intercept_])
        same = np.array_equal(weights, self.machine_.rows)
        return not same or self._begun_with != self._fixed_settings()

    def _penalty(self) -> Penalty | None:
        if self.penalty is None or self.alpha == 0:
            return None
        l1_ratio = {"l2": 0, "l1": 1}.get(self.penalty, self.l1_ratio)
        return Penalty(float(self.alpha), float(l1_ratio))

    def _train(self, X: Any, y: Any, sample_weight: Any, epochs: int) -> None:
        trainer, scheme = self._trainer, self._trainer.scheme
        if sample_weight is not None:
            sample_weight = _check_sample_weight(sample_weight, X, dtype=np.float64)
        emphasis = inputs.emphasis(self.class_weight, self.classes_, y, scheme)
        lesson = Lesson(X, inputs.class_indices(y, self.classes_), scheme, sample_weight, emphasis)
        rule = Rule(
            margin=float(self.margin),
            bias_step=float(self.fit_intercept),
            rate=float(self.eta0),
            zero_one=self.rule == "zero_one",
        )
        threads = effective_n_jobs(self.n_jobs) if self.n_jobs else 1
        run = Run(trainer, lesson, rule, threads, bool(self.verbose), self.mistakes_, self.trace_)
        rows, validate = self._validation(lesson)
        # An average or a vote goes on changing after the last mistake, as do penalised weights.
        settles = self.algorithm in ("plain", "pocket") and not self._penalty()
        tolerance = -np.inf if self.tol is None else float(self.tol)
        stopping = Stopping(tolerance, int(self.n_iter_no_change), settles)
        before = len(self.mistakes_)
        try:
            self.stop_reason_ = run.until_stopped(self._orders(rows, epochs), stopping, validate)
        except FloatingPointError:
            self.__dict__.pop("machine_", None)
            assert_all_finite(X, estimator_name="Perceptron", input_name="X")
            raise PocketronError(
                "a score overflowed. Scale the features, with StandardScaler for example."
            ) from None
        self.n_iter_ = len(self.mistakes_) - before
        self.t_ += self.n_iter_ * X.shape[0]
        self.machine_: Machine = conclude(self.algorithm, trainer, lesson, rows).heaviest(
            self.max_voters
        )
        weights = self.machine_.rows
        self.coef_: Floats = weights[:, :-1].copy()
        self.intercept_: Floats = weights[:, -1].copy()
        self.__dict__.pop("votes_kept_", None)  # of an earlier fit
        if self.machine_.votes is not None:
            self.votes_kept_ = float(self.machine_.votes.sum() / trainer.steps.sum())

    def _validation(self, lesson: Lesson) -> tuple[Indices, Validate | None]:
        """The rows to train on and, for early stopping, a way to judge each part on the rest."""
        if not self.early_stopping:
            return np.arange(len(lesson.classes)), None
        assert_all_finite(lesson.features, input_name="X")  # the loop will not see every row
        splitter = StratifiedShuffleSplit(
            test_size=self.validation_fraction, random_state=self.random_state
        )
        rows, held = map(np.sort, next(splitter.split(lesson.classes, lesson.classes)))
        scheme, classes = self._trainer.scheme, lesson.classes[held]
        unseen = Lesson(lesson.features[held], classes, scheme, lesson.importance[held])
        totals = unseen.importance @ np.abs(scheme.signs[classes, : scheme.parts])
        if not totals.any():
            raise PocketronError("every validation example has no weight. Change random_state.")

        def accuracies() -> list[float]:
            everything = np.arange(len(held))
            algorithm: Algorithm = "averaged" if self.algorithm == "averaged" else "plain"
            weights = conclude(algorithm, self._trainer, unseen, everything).weights
            wrong = errors(scheme, weights, unseen, everything)[:, 0]
            return list((totals - wrong) / np.where(totals, totals, 1))

        return rows, accuracies

    def _orders(self, rows: Indices, epochs: int) -> Iterator[Indices]:
        if self.shuffle:
            seed = self.random_state
            if not isinstance(seed, int | np.integer):
                seed = check_random_state(seed).randint(2**31 - 1)
            random = np.random.default_rng([seed, len(self.mistakes_)])
        most = min(_BATCH // len(rows) + 1, epochs)
        unshuffled = rows[None] if most == 1 else np.tile(rows, (most, 1))
        for done in range(0, epochs, most):
            orders = unshuffled[: epochs - done]
            yield random.permuted(orders, axis=1) if self.shuffle else orders
