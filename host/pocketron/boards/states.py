"""What a board has learned, kept through resets and changes of model."""

from contextlib import suppress
from itertools import count

from pocketron.boards.connection import Board, BoardError
from pocketron.boards.driving import remove_scratch
from pocketron.boards.image import prefix
from pocketron.reference.state import SLOT_SUFFIXES

# The second save reports a change only if the module had learned something.
_SAVE_LEARNING = """\
_k=dict(_m._known)
_m.save({scratch!r},True)
_m.reset()
_=_m.save({scratch!r},True)
os.remove({scratch!r}+'.state1') if _ else 0
_m.load({scratch!r})
_m._known.update(_k)
"""
_MODELS = (
    "[_[0] for _ in list(getattr(sys,'modules',globals()).items())"
    " if hasattr(_[1],'KERNEL') and hasattr(_[1],'_known') and _[0][0]!='_']"
)


def save_unsaved(board: Board) -> list[str]:
    """Save what the interrupted program's models have learned, which a reset would lose."""
    return [note for name in board.ask(_MODELS) for note in _save_model(board, name)]


def _save_model(board: Board, name: str) -> list[str]:
    board.run(f"_m=getattr(sys,'modules',globals())[{name!r}]")
    try:
        remove_scratch(board, name)
        board.run(_SAVE_LEARNING.format(scratch=prefix(name)))
        learned, paths = board.ask("[_,list(_k)]")
        remove_scratch(board, name)
        if not learned:
            return []
        # Where the program keeps its state, unless it has several places and so no one is right.
        if len(paths) < 2:
            with suppress(BoardError):  # if it never loaded the saved state, it must not bury it
                saved = board.ask(f"_m.save(*{paths!r})")
                return [f"saved what {name} had learned so far."] if saved else []
        present = board.files()
        free = (f"{name}_unsaved{number}" for number in count(1))
        rescue = next(stem for stem in free if not set(slots(stem)) & set(present))
        board.run(f"_m.save({rescue!r})")
        return [
            f"{name} had unsaved learning, which is now in {rescue}.state0. With the same model, "
            f"`{name}.load({rescue!r})` takes it up, and `pocketron pull` reads a copy."
        ]
    except BoardError as error:
        if not error.out_of_memory:
            raise
        return [f"the board has no memory to save with, so {name} restarts as it was flashed."]


def slots(name: str, fingerprint: int | None = None) -> list[str]:
    """The files of the model in use or, by its fingerprint, of one that was replaced."""
    stem = name if fingerprint is None else f"{name}_{fingerprint:08x}"
    return [stem + suffix for suffix in SLOT_SUFFIXES]


def exchange(board: Board, name: str, fingerprint: int) -> tuple[dict[str, str], list[str]]:
    """The moves that set other models' states aside and bring this one's back, and notes."""
    present, moves, notes = board.files(), {}, {}
    for index, (file, aside) in enumerate(zip(slots(name), slots(name, fingerprint), strict=True)):
        head = board.read(file, 8) if file in present else b""
        owner = int.from_bytes(head[4:], "little") if len(head) == 8 else None
        if owner == fingerprint:
            notes["kept"] = f"the board keeps what it has learned: `{name}.load()` takes it up."
            continue
        if owner is not None:
            moves[file] = slots(name, owner)[index]
            while moves[file] in present:
                moves[file] = f"old_{moves[file]}"
            notes["aside"] = (
                f"what the old model learned stays on the board, in {name}_{owner:08x}.state*. "
                f"To get it, flash that model again, or run `pocketron pull OLD.json --port "
                f"{board.port} --name {name} -o learned.json`."
            )
        if aside in present:
            moves[aside] = file
            notes["kept"] = f"what this model learned before is back: `{name}.load()` takes it up."
    return moves, list(notes.values())
