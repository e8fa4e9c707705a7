"""`pocketron.reports.report`"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pocketron.data.examples import Examples
from pocketron.files import write_files
from pocketron.model import Model
from pocketron.reports import accuracy, boundary, mistakes, page, weights
from pocketron.reports.drawing import Plot
from pocketron.reports.subject import Subject
from pocketron_codegen.errors import PocketronError


class Report:
    """Each plot is a Matplotlib figure. One that does not apply raises a `PocketronError`."""

    def __init__(self, model: Model, examples: Examples) -> None:
        if examples.labels is None:
            raise PocketronError("a report needs the class of each example, and none was given.")
        # A copy, or a later `model.learn` would leave the plots disagreeing with each other.
        self._subject = Subject(Model(**vars(model)), examples)

    def confusion(self) -> Plot:
        """How often each class is taken for each other."""
        return accuracy.confusion(self._subject)

    def mistakes(self) -> Plot:
        """The updates in each epoch of the model's training."""
        return mistakes.mistakes(self._subject)

    def bound(self) -> Plot:
        """The plain rule's mistakes on these examples, against Novikoff's bound."""
        return mistakes.bound(self._subject)

    def weights(self) -> Plot:
        """The first layer's weights by feature or by word, or as pictures."""
        return weights.weights(self._subject)

    def boundary(self, features: Sequence[str] | None = None) -> Plot:
        """The answers across two `features`, by default two that tell the classes apart."""
        return boundary.boundary(self._subject, features)

    def rounding(self) -> Plot:
        """Float against integer accuracy, as measured in training or conversion."""
        return accuracy.rounding(self._subject)

    def learning_curve(self) -> Plot:
        """The accuracy of a device that learns these examples, and of one that does not."""
        return accuracy.learning_curve(self._subject)

    def save(self, path: str | PathLike[str], title: str = "Model", data: str = "") -> None:
        """Write the whole page, as one file. `title` and `data` name the model and the examples."""
        page.check_replaceable(Path(path))
        write_files({Path(path): page.render(self._subject, title, data)})


def report(model: Model, X: Any, y: Any, *, recordings: Any = None) -> Report:
    """The report on `model`, for examples as `model.evaluate` takes them.

    >>> import pocketron
    >>> from pocketron.reports import report
    >>> X, y = [[18], [19], [20], [27], [29]], ["cool"] * 3 + ["warm"] * 2
    >>> figure = report(pocketron.train(X, y), X, y).confusion()
    >>> [text.get_text() for text in figure.axes[0].texts]
    ['3', '2']
    """
    return Report(model, model.examples_of(X, y, recordings))
