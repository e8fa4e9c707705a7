"""Finding examples that are copies of others, and so would flatter a model judged on them."""

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples

_SAMPLE = 2000
_CHANCE = 0.01
"""If a row is likelier than this to equal another by luck, repeats are just coarse readings."""


def twins(examples: Examples, others: Examples) -> NDArray[np.bool_]:
    """Which of `examples` are copies of one of `others`."""
    if examples.texts is not None:
        known = set(others.texts or ())
        return np.array([text in known for text in examples.texts])
    found = np.isin(_hashes(examples), _hashes(others))
    return found & (found.any() and _luck(examples) * len(others.values) < _CHANCE)


def _hashes(examples: Examples) -> NDArray[np.uint64]:
    bits = np.ascontiguousarray(examples.values, np.float64).view(np.uint64)
    factors = np.random.default_rng(0).integers(2**63, size=bits.shape[1], dtype=np.uint64)
    # Round numbers end in zero bits, which a product alone would shift out.
    hashes: NDArray[np.uint64] = (bits ^ bits >> np.uint64(32)) @ (2 * factors + 1)
    return hashes


def _luck(examples: Examples) -> float:
    """The chance that two rows would be equal if their columns were drawn apart."""
    sample = examples.values[:: len(examples.values) // _SAMPLE + 1]
    shares = (np.unique(column, return_counts=True)[1] / len(sample) for column in sample.T)
    return float(np.prod([np.square(each).sum() for each in shares]))
