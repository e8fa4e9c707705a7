import numpy as np
import pytest
from sklearn.datasets import make_circles

import pocketron
from pocketron.engines import ENGINES
from pocketron.engines.trial import Export, Trial
from pocketron.quantising.network import quantise_network
from pocketron.reference.forward import device_readings
from pocketron.training.multilayer import Regimen, fit_layers, scores
from pocketron.training.options import Options
from pocketron_codegen.errors import PocketronError

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]

pytestmark = pytest.mark.filterwarnings("ignore:there are too few")


@pytest.mark.parametrize("seed", range(10))
def test_eight_units_learn_xor_on_every_engine(seed):
    program = pocketron.train(*XOR, hidden=8, seed=seed).program
    export, trial = Export(program), Trial.asking(device_readings(program.stage, XOR[0]))
    found = {name: run(export, trial).classes.tolist() for name, run in ENGINES.items()}
    assert found == dict.fromkeys(ENGINES, XOR[1])


def test_a_class_that_a_fold_lacks_costs_the_others_no_precision():
    levels = np.random.default_rng(0).integers(-127, 128, (200, 3)).astype(np.int8)
    classes = np.where(levels[:, 0] > levels[:, 1], 0, 2)
    layers = fit_layers(levels, classes, 3, Regimen((16,), 1e-3, 0.25), Options())
    assert set(scores(layers, levels).argmax(axis=1)) == {0, 2}
    assert quantise_network(layers, levels).head.largest_weight > 100


def test_two_layers_learn_a_ring_and_one_seed_gives_one_model():
    ring, unseen = (make_circles(40, noise=0.05, factor=0.4, random_state=seed) for seed in (0, 1))
    first, second = (pocketron.train(ring[0][:24], ring[1][:24], hidden=[16, 16]) for _ in "12")
    assert [layer.outputs for layer in first.program.hidden] == [16, 16]
    assert first.evaluate(*unseen).accuracy > 0.85
    assert first.program == second.program


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hidden": 0}, "1 to 8,192"),
        ({"hidden": [8, 2.5]}, "1 to 8,192"),
        ({"hidden": "8"}, "1 to 8,192"),
        ({"hidden": [8000, 8000]}, "fewer units"),
        ({"hidden": 8, "algorithm": "pocket"}, "Leave them out"),
    ],
)
def test_impossible_layers_are_refused(options, cause):
    with pytest.raises(PocketronError, match=cause):
        pocketron.train(*XOR, **options)


def test_text_gets_no_hidden_layer():
    with pytest.raises(PocketronError, match="--hidden"):
        pocketron.train(["yes please", "no thanks"], [1, 0], hidden=8)


@pytest.mark.parametrize("hidden", [None, 16])
def test_balance_finds_a_rare_class_that_overlaps_the_usual_one(hidden):
    def machine(seed):
        faulty = np.arange(1000) % 25 == 0
        return np.random.default_rng(seed).normal(size=(1000, 2)) + faulty[:, None], faulty

    model = pocketron.train(*machine(0), hidden=hidden, balance=True)
    assert min(each.recall for each in model.evaluate(*machine(1)).classes) > 0.6
