"""`pocketron.train`"""

import warnings
from typing import Any

from pocketron.data.arrays import from_arrays
from pocketron.data.names import positional_names
from pocketron.model import Model
from pocketron.pipeline.steps import train_examples
from pocketron.training.options import Options


def train(X: Any, y: Any, *, groups: Any = None, recordings: Any = None, **options: Any) -> Model:
    """Train an integer perceptron on all the examples, as `pocketron train` does.

    `X` is an array or a data frame of raw readings, with a row for each example, and `y` holds
    their classes. `options` are the command's: `seed`, `input_type`, `algorithm`, `multiclass`,
    `margin`, `voters`, `spare_classes`, `window`, `hop`, `balance`, and `hidden`, which is a number
    of units or a list with one for each layer.

    With `flash` or `ram`, such as "16k" or 256, and the chip's `core`, the model is the most
    accurate that fits. It may take only some columns, which `model.input_names` then lists.

    With a `window`, each row is a sample, and a change in `recordings` starts a new recording.
    If `X` is a list of strings, the model classifies text.

    `model.training["accuracy"]` comes from examples held out of a trial model, and is None if
    there are too few. Examples with the same value in `groups`, such as a person's name, are
    held out together. `model.training["advice"]` says what to try if the model does badly.

    >>> import pocketron
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> model = pocketron.train(X, y)
    >>> model.training["accuracy"] > 0.9
    True
    >>> model.predict(X[[0, -1]]).tolist()
    [0, 2]
    """
    examples = from_arrays(X, y, groups=groups, recordings=recordings)
    outcome = train_examples(examples, Options(**options))
    for note in (*examples.notes, *outcome.notes):
        warnings.warn(note, stacklevel=2)
    if outcome.model.training.get("budget", {}).get("dropped"):
        names = outcome.model.input_names
        columns = [at for at, name in enumerate(examples.names) if name in names]
        taken = list(names) if examples.names != positional_names(len(examples.names)) else columns
        warnings.warn(
            f"the model takes only {len(names)} of the {len(examples.names)} columns. Give it "
            f"these, in this order, here and on the device: {taken}",
            stacklevel=2,
        )
    return outcome.model
