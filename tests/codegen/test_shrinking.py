"""The module in pieces, as a micro:bit gets it, on the Unix port."""

from dataclasses import replace

import pytest

from devices import exported, run_micropython
from fronts import text_program, window_program
from learners import with_spares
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
    for name in {"room", "room_spares"} & {file.removesuffix(".py") for file in files}:
        files[f"{name}.py"], files[f"{name}.bin"] = in_pieces(files[f"{name}.py"], f"{name}.bin")
    return files


@pytest.mark.parametrize("wide", [False, True])
def test_it_learns_and_resets_as_the_whole_module_with_one_copy_of_the_weights(wide):
    program = random_program(0, 40, 3, wide=wide)
    files, weights = shrunk(program), lay_out(program).head_weights
    whole = run_micropython(exported(program, "micropython"), SCRIPT)
    assert run_micropython(files, SCRIPT) == whole
    assert files["room.bin"].startswith(weights)
    assert weights not in files["room.bin"][1:]


@pytest.mark.parametrize(
    ("program", "example"),
    [
        (window_program(1, 8, 4), "[room.push([i, -i]) for i in range(9)], room.last_window()"),
        (
            window_program(2, 8, None),
            "[room.push([i, -i]) for i in range(9)] + [room.finish()], room.last_window()",
        ),
        (text_program(1, 64, 3), "room.predict('lights on'), 'lights off'"),
        (with_spares(random_program(0, 40, 3), 2), "room.predict([9] * 40), [1] * 40"),
        (
            replace(random_program(0, 2, 100), labels=tuple(f"{k:0110}" for k in range(100))),
            "room.LABELS, [1, 2]",
        ),
    ],
    ids=["windows", "recordings", "text", "spare classes", "a long statement"],
)
def test_each_kind_of_model_answers_and_learns_as_the_whole_module(program, example):
    script = f"""
        import room
        answers, x = {example}
        print(answers)
        for k in room.LABELS[-1], 0, 1:
            print(room.learn(x, k), room.predict(x), room.scores(), room.weights(k))
    """
    whole = run_micropython(exported(program, "micropython"), script)
    assert run_micropython(shrunk(program), script) == whole


@pytest.mark.parametrize("call", ["save", "load"])
def test_saving_and_loading_are_refused_for_want_of_memory(call):
    script = f"import room\ntry: room.{call}()\nexcept MemoryError: print('refused')"
    assert run_micropython(shrunk(random_program(0, 3, 2)), script) == "refused\n"
