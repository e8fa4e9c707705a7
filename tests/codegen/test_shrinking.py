"""The module in pieces, as a micro:bit gets it, on the Unix port."""

import pytest

from devices import exported, run_micropython
from pocketron_codegen.micropython.memory import lay_out
from pocketron_codegen.micropython.shrinking import in_pieces
from programs import random_program

SCRIPT = """
    import room
    for _ in range(2):
        print(room.learn([1] * 40, k=1), room.learn([1] * 40, k=2), room.scores(), room.weights(2))
        room.reset()
"""


def shrunk(program):
    files = exported(program, "micropython")
    loader, pieces = in_pieces(files["room.py"], "room.bin")
    return {**files, "room.py": loader, "room.bin": pieces}


@pytest.mark.parametrize("wide", [False, True])
def test_it_learns_and_resets_as_the_whole_module_with_one_copy_of_the_weights(wide):
    program = random_program(0, 40, 3, wide=wide)
    files, weights = shrunk(program), lay_out(program).head_weights
    whole = run_micropython(exported(program, "micropython"), SCRIPT)
    assert run_micropython(files, SCRIPT) == whole
    assert files["room.bin"].startswith(weights)
    assert weights not in files["room.bin"][1:]


@pytest.mark.parametrize("call", ["save", "load"])
def test_saving_and_loading_are_refused_for_want_of_memory(call):
    script = f"import room\ntry: room.{call}()\nexcept MemoryError: print('refused')"
    assert run_micropython(shrunk(random_program(0, 3, 2)), script) == "refused\n"
