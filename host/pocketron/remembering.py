"""Working a thing out once for each part of a Program, so that one row is quick to predict."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def remembered(work: Callable[[Part], Result]) -> Callable[[Part], Result]:
    """Keep each result for as long as its frozen argument lives.

    `functools.cache` would hash every weight at each call, and keep every Program alive.
    """
    results: dict[int, Result] = {}

    @wraps(work)
    def recall(part: Part) -> Result:
        if id(part) not in results:
            results[id(part)] = work(part)
            weakref.finalize(part, results.pop, id(part), None)
        return results[id(part)]

    return recall
