"""A trained model, as Python users hold it."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron import model_file
from pocketron.data.arrays import from_arrays, from_texts
from pocketron.data.examples import ClassType, Examples
from pocketron.data.labels import indices_in
from pocketron.data.names import listing
from pocketron.engines import Engine
from pocketron.engines.feeds import rows_of
from pocketron.engines.trial import Export, Trial
from pocketron.evaluation import Evaluation, evaluate
from pocketron.features import features_of, taken_by
from pocketron.input_checks import range_notes
from pocketron.reference import forward
from pocketron.reference.confidence import calibrated, confidences, is_sure
from pocketron.reference.learner import Learner
from pocketron.windowing import short_recording_notes
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.proof import prove
from pocketron_codegen.state import fingerprint

OUTDATED_BY_LEARNING = dict.fromkeys(("accuracy", "float_accuracy", "judged_on"))


@dataclass(repr=False)
class Model:
    """An integer model that answers as the device does, bit for bit.

    `X` is an array with a row for each example, or a data frame whose columns are matched by name.
    A text model takes a list of strings. A window model takes a row for each sample and answers for
    each window; a change in `recordings` starts a new recording.

    >>> import pocketron
    >>> model = pocketron.train([[18], [19], [20], [27], [29]], ["cool"] * 3 + ["warm"] * 2)
    >>> model.predict([[28]]).tolist()
    ['warm']
    """

    program: Program
    class_type: ClassType = "text"
    label_column: str | None = None
    training: dict[str, Any] = field(default_factory=dict)
    origin: model_file.Origin | None = None

    def __repr__(self) -> str:
        return f"<Model: {len(self.input_names)} inputs, {len(self.program.labels)} classes>"

    @property
    def input_names(self) -> tuple[str, ...]:
        """The inputs, in the order that the device takes them."""
        return tuple(reading.name for reading in self.program.readings)

    @property
    def classes(self) -> NDArray[Any]:
        """The classes in the device's order, of the type that they had in training."""
        return _array(model_file.typed_classes(self.program, self.class_type))

    def predict(self, X: Any, *, recordings: Any = None) -> NDArray[Any]:
        """The class of each example. Warns if many readings are outside the model's range."""
        classes = self.classes.tolist()
        for k in self.program.untaught:  # never predicted, so its name need not change the type
            classes[k] = classes[0]
        return _array(classes)[self.predict_examples(self.examples_of(X, None, recordings))]

    def scores(self, X: Any, *, recordings: Any = None) -> NDArray[np.int64]:
        """Each class's integer score, with a row for each example."""
        return self.feature_scores(features_of(self.program, self.examples_of(X, None, recordings)))

    def confidence(self, X: Any, *, recordings: Any = None) -> NDArray[np.int64]:
        """The chance, from 0 to 100, that each prediction is right."""
        return confidences(calibrated(self.program), self.scores(X, recordings=recordings))

    def sure(self, X: Any, *, recordings: Any = None) -> NDArray[np.bool_]:
        """Whether the device would answer for each example, given the `precision` of training."""
        return is_sure(self.program, self.scores(X, recordings=recordings))

    def evaluate(self, X: Any, y: Any, *, recordings: Any = None) -> Evaluation:
        """The accuracy on these examples, each class's recall and the confusion matrix."""
        return self.evaluate_examples(self.examples_of(X, y, recordings))

    def learn(self, X: Any, y: Any, *, recordings: Any = None) -> Evaluation:
        """Learn the examples in order, as the device would. `save` and `export` keep the result.

        Returns how well each example was predicted just before it was learned.
        """
        return self.learn_examples(self.examples_of(X, y, recordings))

    def rename(self, names: Mapping[str, Any]) -> None:
        """Name spare classes for what they were taught: `model.rename({"spare 1": "wave"})`."""
        labels, first = self.program.labels, self.program.first_spare
        if unknown := [name for name in names if name not in labels[first:]]:
            spares = f"It has {listing(labels[first:])}" if labels[first:] else "It has none"
            raise PocketronError(f"the model has no spare class {listing(unknown)}. {spares}.")
        renamed = tuple(str(names.get(label, label)) for label in labels)
        if len(set(renamed)) < len(renamed) or not all(map(str.strip, renamed[first:])):
            raise PocketronError("each class needs a name of its own. Choose another.")
        program = replace(self.program, labels=renamed)
        prove(program)
        self.program = program

    def save(self, path: str | PathLike[str]) -> None:
        model_file.write(Path(path), model_file.ModelFile(**vars(self)))

    def export(
        self, target: str, folder: str | PathLike[str], name: str = "model", **options: Any
    ) -> list[Path]:
        """Write the model's source for `target` into `folder`, and list the files.

        `options` are those of `pocketron export`, such as `single_file=True`.
        """
        from pocketron.exporting import export

        options["core"] = options.get("core") or self.training.get("budget", {}).get("core", "any")
        return export(self.program, target, Path(folder), Options(name, **options))

    def predict_examples(self, examples: Examples) -> NDArray[np.int64]:
        """The index of each example's class."""
        classes: NDArray[np.int64] = self.example_scores(examples).argmax(axis=1)
        return classes

    def example_scores(
        self, examples: Examples, engine: Engine | None = None, name: str = "model"
    ) -> NDArray[np.int64]:
        """Each class's score by the reference, or by an `engine` that runs the export `name`."""
        features = features_of(self.program, examples)
        if engine is None:
            return self.feature_scores(features)
        rows = rows_of(self.program, examples)
        answers = engine(Export(self.program, Options(name)), Trial.asking(rows.values, rows.feeds))
        for row in np.flatnonzero(answers.classes < 0).tolist():
            raise PocketronError(f"{features.locate(row)} is too long for that engine.")
        return answers.scores

    def feature_scores(self, features: Examples) -> NDArray[np.int64]:
        """The scores of `features.features_of` some examples."""
        return forward.scores(self.program, self._levels(features))

    def evaluate_examples(self, examples: Examples) -> Evaluation:
        features = features_of(self.program, examples)
        return evaluate(self.program, self.true_classes(features), self.feature_scores(features))

    def learn_examples(self, examples: Examples) -> Evaluation:
        features = features_of(self.program, examples)
        truth = self.true_classes(features)
        levels = forward.head_levels(self.program, self._levels(features))
        learner = Learner(self.program)
        lessons = zip(levels, truth.tolist(), strict=True)
        scores = np.array([learner.learn(*lesson)[0] for lesson in lessons])
        origin = self.origin or model_file.Origin(fingerprint(self.program), 0)
        self.origin = replace(origin, examples=origin.examples + learner.examples)
        self.program = learner.frozen()
        self.training = {**self.training, **OUTDATED_BY_LEARNING}
        return evaluate(self.program, truth, scores)

    def true_classes(self, examples: Examples) -> NDArray[np.int64]:
        """The examples' labels as indices into this model's classes."""
        if examples.labels is None:
            raise PocketronError("this needs the true class of each example. Give them as y.")
        return indices_in(examples.labels, self.program.labels)

    def input_notes(self, examples: Examples) -> list[str]:
        """Warnings about readings that are unlike the training data, as a wrong unit makes them."""
        if self.program.text:
            return []
        notes = range_notes(self.program, examples.values)
        if window := self.program.window:
            notes += short_recording_notes(window.length, window.hop, examples)
        return notes

    def examples_of(self, X: Any, y: Any, recordings: Any) -> Examples:
        """Arrays, a frame or texts as this model's examples, with warnings of odd readings."""
        if self.program.text:
            return from_texts(X, y)
        # A budget may have dropped columns that an array, as it was in training, still has.
        columns, names = self.training.get("columns"), self.input_names
        if columns and not hasattr(X, "columns"):
            shape = np.shape(X[:1] if isinstance(X, list | tuple) else X)
            names = columns if shape[1:] == (len(columns),) else names
        examples = taken_by(self.program, from_arrays(X, y, recordings=recordings, names=names))
        for note in self.input_notes(examples):
            warnings.warn(note, stacklevel=3)
        return examples

    def _levels(self, features: Examples) -> forward.Levels:
        if self.program.text:
            return features.values
        return forward.input_levels(self.program.stage, features.values)[0]


def _array(classes: list[Any]) -> NDArray[Any]:
    """NumPy would turn numbers into text, beside a spare class's name."""
    return np.array(classes, object if len(set(map(type, classes))) > 1 else None)


def load(path: str | PathLike[str]) -> Model:
    """Open a model file that `Model.save` or `pocketron train` wrote."""
    return Model(**vars(model_file.read(Path(path))))
