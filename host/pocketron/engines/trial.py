"""What an engine is asked, what it answers, and how both travel as little-endian 32-bit words.

A request is a lesson (a class, or -1 to predict only), then the readings. Its answer is the class,
the count of clipped readings, the scores, the confidence, the class if sure, and whether learning
made an update. -1 is no answer. After the last come each class's weights and bias, and then the
bytes of the learner's first saved state.
"""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.engines.feeds import Feed
from pocketron.engines.tools import EngineFailed, EngineUnavailable
from pocketron.reference.forward import Integers
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.state import state_bytes

_RENDERING = Lock()
"""Engines run on several threads, where `ast.parse` is not safe in every Python."""


@dataclass(frozen=True)
class Export:
    """A model's exported files: those in `folder`, or fresh ones if there is no folder."""

    program: Program
    options: Options = field(default_factory=Options)
    folder: Path | None = None

    def sources(self, target: str) -> dict[str, str]:
        from pocketron_codegen.targets import render

        with _RENDERING:
            fresh = render(self.program, target, self.options)
        if self.folder is None:
            return fresh
        paths = [self.folder / file for file in fresh]
        if not paths[0].exists():
            raise EngineUnavailable(f"there is no {paths[0]}: export it, or give its --name")
        return {path.name: path.read_text(encoding="utf-8") for path in filter(Path.exists, paths)}


@dataclass(frozen=True)
class Trial:
    """Predict each row of `questions`. Then predict and learn each row of `lessons`, in order.

    The rows are `forward.device_readings`. For windows and text, the device gets `feeds` instead.
    """

    questions: NDArray[Any]
    lessons: NDArray[Any]
    classes: Integers
    feeds: tuple[Feed, ...] = ()

    @classmethod
    def asking(cls, questions: NDArray[Any], feeds: tuple[Feed, ...] = ()) -> "Trial":
        return cls(questions, questions[:0], np.empty(0, np.int64), feeds)

    def requests(self) -> bytes:
        classes = np.concatenate([np.full(len(self.questions), -1), self.classes])
        if self.feeds:
            pairs = zip(classes.astype("<i4"), self.feeds, strict=True)
            return b"".join(lesson.tobytes() + feed.data for lesson, feed in pairs)
        readings = np.concatenate([self.questions, self.lessons]).view(np.int32)
        return np.column_stack([classes, readings]).astype("<i4").tobytes()


@dataclass(frozen=True)
class Answers:
    """A row for each question and each lesson; at the end the weights, biases last, and state."""

    classes: Integers
    clipped: Integers
    scores: Integers
    confidences: Integers
    sure_classes: Integers
    updated: Integers
    weights: Integers
    state: bytes

    @classmethod
    def parse(cls, data: bytes, program: Program, trial: Trial) -> "Answers":
        steps, classes = len(trial.questions) + len(trial.lessons), program.head.outputs
        split = steps * (classes + 5)
        end = 4 * (split + classes * (program.head.inputs + 1))
        expected = end + state_bytes(program)
        if len(data) != expected:
            raise EngineFailed(
                f"it gave {len(data):,} bytes of answers where {expected:,} were due: "
                "was it exported from another model?"
            )
        words = np.frombuffer(data[:end], "<i4").astype(np.int64)
        rows = words[:split].reshape(steps, classes + 5)
        weights = words[split:].reshape(classes, -1)
        k, clipped, confidence, sure, updated = rows[:, [0, 1, -3, -2, -1]].T
        return cls(k, clipped, rows[:, 2:-3], confidence, sure, updated, weights, data[end:])
