import doctest

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_iris, load_wine, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from pocketron import Perceptron, PocketronError
from pocketron.estimator import perceptron

IRIS = load_iris(return_X_y=True)
NOISY = make_classification(200, 40, n_informative=6, flip_y=0.2, random_state=0)
TALL = make_classification(4000, 9, n_informative=7, n_classes=14, random_state=0)
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
SETTINGS = [
    {},
    {"eta0": 0.3, "class_weight": "balanced"},
    {"fit_intercept": False, "class_weight": {0: 2.5}, "n_jobs": 2},
    {"penalty": "l2", "alpha": 0.01},
    {"penalty": "l1", "alpha": 0.01},
    {"penalty": "elasticnet", "eta0": 0.1},
    {"early_stopping": True, "validation_fraction": 0.3},
    {"tol": None, "max_iter": 200},
]


def weights(fitted):
    return np.column_stack([fitted.coef_, fitted.intercept_])


def test_the_docstring_example_runs():
    assert doctest.testmod(perceptron).failed == 0


def test_it_passes_the_checks_that_the_original_passes():
    reason = "a weight scales one step, where a repeated row takes several"
    kinds = ("dense", "sparse")
    excused = {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in kinds}
    check_estimator(Perceptron(), expected_failed_checks=excused)


def test_it_has_the_parameters_and_defaults_of_the_original():
    assert linear_model.Perceptron().get_params().items() <= Perceptron().get_params().items()


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("data", [IRIS, NOISY], ids=["iris", "noisy"])
@pytest.mark.parametrize("weighted", [False, True])
def test_dense_and_sparse_input_give_the_original_s_coefficients(settings, data, weighted):
    X, y = data
    X = np.where(np.abs(X) < 0.5, 0, X)
    extra = {"sample_weight": np.arange(len(y)) % 4 / 2} if weighted else {}
    expected = linear_model.Perceptron(shuffle=False, **settings).fit(X, y, **extra)
    for features in (X, sparse.csr_array(X)):
        fitted = Perceptron(shuffle=False, **settings).fit(features, y, **extra)
        np.testing.assert_array_equal(weights(fitted), weights(expected))


@pytest.mark.parametrize("settings", SETTINGS[:3], ids=str)
def test_many_classes_of_narrow_data_give_the_original_s_coefficients(settings):
    X, y = TALL
    settings = {"shuffle": False, "max_iter": 8, "tol": 0.05, "n_iter_no_change": 1, **settings}
    ours, theirs = (
        kind(**settings).fit(X, y, sample_weight=np.arange(len(y)) % 4 / 2)
        for kind in (Perceptron, linear_model.Perceptron)
    )
    np.testing.assert_array_equal(weights(ours), weights(theirs))


@pytest.mark.parametrize("settings", [{"multiclass": "ovo"}, {"margin": 2}], ids=str)
def test_many_classes_of_narrow_data_give_the_same_when_sparse(settings):
    X, y = TALL
    dense, other = (Perceptron(max_iter=3, **settings).fit(x, y) for x in (X, sparse.csr_array(X)))
    np.testing.assert_array_equal(weights(dense), weights(other))
    assert dense.mistakes_ == other.mistakes_


@pytest.mark.parametrize("alpha", [1e-4, 2**-9, 0.01])
@pytest.mark.parametrize("counts", [False, True])
def test_wide_sparse_input_under_l1_gives_the_original_s_dense_coefficients(alpha, counts):
    random = np.random.default_rng(0)
    X = sparse.random(300, 200, density=0.05, format="csr", random_state=random)
    X.data = np.ceil(3 * X.data) if counts else X.data
    y = (X @ random.normal(size=(200, 3)) + random.normal(size=(300, 3))).argmax(axis=1)
    start = random.normal(size=(3, 200)) * (random.random((3, 200)) < 0.3)
    settings = {"penalty": "l1", "alpha": alpha, "shuffle": False}
    ours = Perceptron(**settings).fit(X, y, coef_init=start.copy())
    theirs = linear_model.Perceptron(**settings).fit(X.toarray(), y, coef_init=start.copy())
    np.testing.assert_array_equal(weights(ours), weights(theirs))
    assert ours.n_iter_ == theirs.n_iter_


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("row", [0, -1])
def test_the_shortcuts_refuse_a_reading_that_is_not_finite(value, row):
    X, y = TALL[0].copy(), TALL[1]
    X[row, 2] = value
    wide = sparse.hstack([X, sparse.csr_array((len(y), 100))], "csr")
    for features, penalty in (X, None), (wide, "l1"):
        with pytest.raises(ValueError, match=r"NaN|infinity"):
            Perceptron(penalty=penalty, shuffle=False, max_iter=1).fit(features, y)


def test_near_ties_fall_as_in_the_original():
    random = np.random.default_rng(0)
    X, y = random.integers(-1, 2, size=(2000, 40)) / 10, random.integers(2, size=2000)
    settings = {"shuffle": False, "fit_intercept": False}
    ours, theirs = (kind(**settings).fit(X, y) for kind in (Perceptron, linear_model.Perceptron))
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)


@pytest.mark.parametrize("penalty", [None, "elasticnet"])
def test_partial_fit_and_warm_start_go_on_as_in_the_original(penalty):
    X, y = IRIS
    results = []
    for kind in (Perceptron, linear_model.Perceptron):
        model = kind(shuffle=False, penalty=penalty, warm_start=True, max_iter=3)
        for start in range(3):
            model.partial_fit(X[start::3], y[start::3], classes=[0, 1, 2])
        model.coef_ = model.coef_ / 2
        results.append(weights(model.partial_fit(X, y).fit(X, y)))
    np.testing.assert_array_equal(*results)


def test_one_mistake_is_enough_for_the_first_worked_example():
    X = [(2, 1), (3, 1), (3, 2), (-1, -2), (-2, -1), (-2, -2)]
    fitted = Perceptron(shuffle=False, trace=True).fit(X, [1, 1, 1, -1, -1, -1])
    assert weights(fitted).tolist() == [[2, 1, 1]]
    assert (fitted.mistakes_, fitted.stop_reason_) == ([1, 0], "separated")
    (update,) = fitted.trace_
    assert (update.epoch, update.example, update.coef.tolist()) == (1, 0, [[2, 1]])


def test_the_zero_one_rule_takes_the_worked_step():
    model = Perceptron(rule="zero_one", eta0=0.1, shuffle=False, max_iter=1)
    model.fit([(0.28, 0.58), (5, 5)], [0, 1], coef_init=[0.6, 0.4], intercept_init=-0.3)
    np.testing.assert_allclose(weights(model), [[0.572, 0.342, -0.4]])


def test_under_the_zero_one_rule_a_score_of_zero_predicts_one():
    model = Perceptron(rule="zero_one").partial_fit([[1.0]], [1], classes=[0, 1])
    assert (model.mistakes_, model.predict([[1.0]]).tolist()) == ([0], [1])


@pytest.mark.parametrize("rule", ["sign", "zero_one"])
def test_from_zero_weights_the_rate_only_rescales(rule):
    full, tenth = (
        weights(Perceptron(rule=rule, eta0=rate, tol=None, max_iter=9).fit(*NOISY))
        for rate in (1, 0.1)
    )
    np.testing.assert_allclose(tenth, full / 10, atol=1e-12)


def test_the_variants_follow_from_the_trace():
    X, y = NOISY
    settings = {"shuffle": False, "max_iter": 3, "tol": None}
    trace = Perceptron(trace=True, **settings).fit(X, y).trace_
    votes = np.diff([(each.epoch - 1) * len(y) + each.example for each in trace], append=3 * len(y))
    sums = np.column_stack([X @ each.coef[0] + each.intercept for each in trace])
    pocket, averaged, voted = (
        Perceptron(algorithm=name, **settings).fit(X, y) for name in ("pocket", "averaged", "voted")
    )
    assert pocket.score(X, y) == ((sums > 0) == y[:, None]).mean(axis=0).max()
    np.testing.assert_allclose(averaged.decision_function(X), sums @ votes / votes.sum())
    np.testing.assert_allclose(voted.decision_function(X), np.sign(sums) @ votes / votes.sum())
    few = Perceptron(algorithm="voted", max_voters=5, **settings).fit(X, y)
    assert few.votes_kept_ == np.sort(votes)[-5:].sum() / votes.sum()


@pytest.mark.parametrize("settings", [{"trace": True}, {"n_jobs": 2}, {"verbose": 1}], ids=str)
def test_watching_or_sharing_the_work_changes_nothing(settings):
    usual, other = Perceptron().fit(*IRIS), Perceptron(**settings).fit(*IRIS)
    np.testing.assert_array_equal(weights(other), weights(usual))
    assert (other.mistakes_, other.stop_reason_) == (usual.mistakes_, usual.stop_reason_)


def test_a_seed_means_the_same_as_a_numpy_integer():
    python, numpy = (Perceptron(random_state=seed).fit(*IRIS) for seed in (3, np.int64(3)))
    np.testing.assert_array_equal(weights(python), weights(numpy))


def test_a_new_fit_leaves_nothing_of_the_voters():
    model = Perceptron(algorithm="voted").fit(*IRIS)
    assert not hasattr(model.set_params(algorithm="plain").fit(*IRIS), "votes_kept_")


def test_a_margin_is_kept_by_every_example():
    X, y = IRIS[0], IRIS[1] == 0
    scores = Perceptron(margin=30, tol=None).fit(X, y).decision_function(X)
    assert np.where(y, scores, -scores).min() > 30


def test_it_says_why_it_stopped_and_warns_at_the_cap():
    assert Perceptron(shuffle=False).fit(*XOR).stop_reason_ == "no progress"
    with pytest.warns(ConvergenceWarning, match="cap of 20"):
        assert Perceptron(max_iter=20, tol=None).fit(*XOR).stop_reason_ == "epoch cap"


def test_every_variant_learns_in_a_grid_search():
    grid = {
        "perceptron__algorithm": ["plain", "pocket", "averaged", "voted"],
        "perceptron__multiclass": ["ovr", "ovo", "ecoc", "joint"],
    }
    search = GridSearchCV(make_pipeline(StandardScaler(), Perceptron()), grid, cv=3)
    search.fit(*load_wine(return_X_y=True))
    assert search.cv_results_["mean_test_score"].min() > 0.85
    assert search.best_score_ > 0.95


def test_one_against_one_counts_hard_votes():
    scores = Perceptron(multiclass="ovo").fit(*IRIS).decision_function(IRIS[0])
    assert set(scores.flat) == {0, 1, 2}
    assert set(scores.sum(axis=1)) == {3}


@pytest.mark.parametrize("multiclass", ["ovr", "joint"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("row", [0, 60, 149])
def test_a_reading_that_is_not_finite_is_refused(multiclass, value, row):
    X = IRIS[0].copy()
    X[row, 2] = value
    with pytest.raises(ValueError, match=r"NaN|infinity"):
        Perceptron(multiclass=multiclass, max_iter=1).fit(X, IRIS[1])


def test_a_bad_batch_leaves_the_model_as_it_was():
    model = Perceptron().partial_fit(*IRIS, classes=[0, 1, 2])
    before = model.decision_function(IRIS[0])
    with pytest.raises(PocketronError, match="class 7"):
        model.partial_fit(IRIS[0][:2], [0, 7])
    with pytest.raises(ValueError, match="NaN"):
        model.partial_fit([[np.nan] * 4], [0])
    np.testing.assert_array_equal(model.decision_function(IRIS[0]), before)
