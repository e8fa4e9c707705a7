"""Running a trial on a MicroPython board, one short statement at a time.

The board holds no driver: beside a model, a small one has room for little more than a line. So
`_answers` takes the steps of firmware's driver.py from here, and `Answers.parse` reads both alike.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from pocketron.boards.connection import Board, BoardError, marked_values
from pocketron.boards.image import prefix
from pocketron.boards.trials import TIMED_CALLS, per_call
from pocketron.engines.trial import Answers, Export, Trial
from pocketron.reference.state import SLOT_SUFFIXES
from pocketron_codegen.program import Program
from pocketron_codegen.state import state_bytes

# P puts words into the buffer `s`, R reports values, W reports a class's weights, and T times.
# A board keeps every name that it meets, so these have one letter. They collect garbage as they go,
# or it would leave the parser no unbroken stretch of the heap.
_HELPERS = (
    "import time;from struct import pack_into",
    "def P(k,*x):\n pack_into('i'*len(x),s,4*k,*x);gc.collect()",
    "def R(*x):\n print('<<',x,'>>');gc.collect()",
    "def W(x):\n x=m.weights(x);k=0\n while x[k:k+8]:print('<<',x[k:k+8],'>>');k+=8\n"
    " x=0;gc.collect()",
    f"def T(p,x):\n t=time.ticks_us();k={TIMED_CALLS}\n while k:p(x);k-=1\n"
    " return time.ticks_diff(time.ticks_us(),t)",
)
_MOST_WORDS = 250
"""In one call of P. MicroPython miscompiles a call with over 255 arguments."""


@dataclass(frozen=True)
class Outcome:
    """The answers' state is empty if the board has no memory left to save one."""

    answers: Answers
    kernel: str
    microseconds: float
    free_memory: int


def run_trial(board: Board, module: str, export: Export, trial: Trial) -> Outcome:
    """Import `module` afresh, and put the trial to it."""
    remove_scratch(board, export.options.name)
    board.reset()
    try:
        return _run(board, module, export, trial)
    finally:
        board.reset()
        remove_scratch(board, export.options.name)


def remove_scratch(board: Board, name: str) -> None:
    slots = {prefix(name) + suffix for suffix in SLOT_SUFFIXES}
    board.rearrange(dict.fromkeys(sorted(slots.intersection(board.files()))))


def _run(board: Board, module: str, export: Export, trial: Trial) -> Outcome:
    program, name = export.program, export.options.name
    for code in (*_HELPERS, f"n={module!r}", "m=__import__(n)"):
        board.run(f"{code}\ngc.collect()")
    kernel, free = _ask(board, "m.KERNEL,gc.mem_free()")
    words = array("i", _answers(board, program, iter(array("i", trial.requests()))))
    microseconds = per_call(*_ask(board, "T(m.predict,x)"))
    answers = Answers.parse(words.tobytes() + bytes(state_bytes(program)), program, trial)
    return Outcome(replace(answers, state=_saved(board, name)), kernel, microseconds, free)


def _ask(board: Board, expressions: str) -> Any:
    """Their values. `Board.ask` nests more deeply, which takes the parser more memory."""
    return marked_values(board.run(f"R({expressions})"))[0]


def _answers(board: Board, program: Program, requests: Iterator[int]) -> Iterator[int]:
    predict = _push_samples if program.window else _predict_text if program.text else _predict
    board.run("x=s=''" if program.text else "x=s=m.new_input();gc.collect()")
    for lesson in requests:
        yield predict(board, program, requests)
        clipped, scores = _ask(board, "m.clipped(),m.scores()")
        yield from (clipped, *scores)
        yield from (-1 if n is None else n for n in _ask(board, "m.confidence(),m.answer()"))
        yield lesson >= 0 and _ask(board, f"m.learn(x,{lesson})")[0]
    for k in range(program.head.outputs):
        yield from chain.from_iterable(marked_values(board.run(f"W({k})")))


def _predict(board: Board, program: Program, requests: Iterator[int]) -> int:
    _fill(board, requests, len(program.inputs))
    return int(*_ask(board, "m.predict(x)"))


def _predict_text(board: Board, _: Program, requests: Iterator[int]) -> int:
    count = next(requests)
    board.run(f"s=bytearray({4 * count})")
    _fill(board, requests, count)
    board.run(r"x=str(bytes(s).rstrip(b'\0'),'utf-8')")
    return int(*_ask(board, "m.predict(x)"))


def _push_samples(board: Board, program: Program, requests: Iterator[int]) -> int:
    """The class of the window that the last sample completes, or -1 if another one does."""
    assert program.window
    restart, count = islice(requests, 2)
    if restart:
        board.run("m.finish()")
    found: list[int | None] = []
    for _ in range(count):
        _fill(board, requests, len(program.window.stage.scales))
        found += _ask(board, "m.push(s)")
    k = _ask(board, "m.finish()")[0] if found[-1] is None else found[-1]
    board.run("x=m.last_window()")
    return k if set(found[:-1]) <= {None} and k is not None else -1


def _fill(board: Board, requests: Iterator[int], count: int) -> None:
    """Copy words into the buffer `s`, bit for bit: they may be floats or text."""
    code, held = "", 0
    for at, word in enumerate(islice(requests, count)):
        if code and (held == _MOST_WORDS or len(f"{code},{word})") > board.width):
            board.run(f"{code})")
            code, held = "", 0
        code, held = f"{code or f'P({at}'},{word}", held + 1
    board.run(f"{code})")


def _saved(board: Board, name: str) -> bytes:
    board.run(f"n={prefix(name)!r}")
    try:
        board.run("m.save(n)")
    except BoardError as error:
        if not error.out_of_memory:
            raise
        return b""
    board.reset()
    return board.read(prefix(name) + SLOT_SUFFIXES[0])
