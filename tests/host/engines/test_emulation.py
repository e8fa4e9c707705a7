"""The emulated cores count as their manuals do, and refuse what silicon refuses."""

import numpy as np
import pytest

from pocketron.engines.emulation.building import build
from pocketron.engines.emulation.machine import Fault
from pocketron.profiling import profile
from pocketron_codegen.options import Options
from programs import random_program


def call(core, assembly, offset=0, **limits):
    """Run these lines as a function, whose argument points `offset` bytes into free RAM."""
    start = ".syntax unified; .thumb_func; " if "cortex" in core else ""
    lines = f".text; .globl f; {start}f: {assembly}".replace("; ", "\\n")
    image = build(core, {"f.c": f'__asm__("{lines}");'}, ["f"], [])
    return image.start().call(image.symbols["f"], image.free + offset, **limits)


LOOP = "push {r4, lr}; movs r1, #5; 1: ldr r2, [r0]; ldr r3, [r0]; subs r1, #1; bne 1b; "
LOOP += "subs r0, r1, #7; pop {r4, pc}"


@pytest.mark.parametrize(
    ("core", "assembly", "instructions", "cycles", "stack"),
    [
        ("cortex-m0", LOOP, 24, 3 + 1 + 5 * 6 + 4 + 1 + 5, 8),
        ("cortex-m4", LOOP, 24, 3 + 1 + 5 * 5 + 4 * 2 + 1 + 5, 8),
        ("cortex-m4", "cmp r0, r0; ite ne; movne r0, #1; mvneq r0, #6; bx lr", 5, 7, 0),
        ("rv32", "li a1, 5; 1: addi a1, a1, -1; bnez a1, 1b; li a0, -7; ret", 13, None, 0),
        ("avr", "push r2; lpm; pop r2; ldi r24, 0xF9; ldi r25, 0xFF; ret", 6, 13, 3),
    ],
)
def test_a_call_is_counted(core, assembly, instructions, cycles, stack):
    found = call(core, assembly)
    assert (found.instructions, found.cycles, found.stack) == (instructions, cycles, stack)
    assert found.result == -7


@pytest.mark.parametrize(
    ("core", "assembly"),
    [
        ("cortex-m0", "ldr r0, [r0]; bx lr"),
        ("cortex-m4", "ldr r1, [r0]; ldm r0, {r1, r2}; bx lr"),
        ("cortex-m4", "strd r2, r3, [r0]; bx lr"),
        ("rv32", "lw a0, 0(a0); ret"),
    ],
)
def test_an_unaligned_access_faults(core, assembly):
    call(core, assembly)
    with pytest.raises(Fault):
        call(core, assembly, offset=2)


def test_the_cortex_m4_takes_a_single_unaligned_load():
    assert call("cortex-m4", "push {r4, lr}; ldr r0, [r0]; pop {r4, pc}", offset=1).result == 0


def test_a_conditional_load_leaves_the_next_block_unconditional():
    lines = "cmp r0, r0; it eq; ldreq r1, [r0]; movs r0, #1; b 1f; 1: movs r0, #2; bx lr"
    assert call("cortex-m4", lines).result == 2


@pytest.mark.parametrize(
    ("core", "assembly"),
    [
        ("cortex-m0", ".short 0xB100; nop; bx lr"),  # cbz
        ("cortex-m0", ".short 0xBF08; nop; bx lr"),  # it
        ("rv32", ".word 0x00B5202F; ret"),  # amoadd.w
    ],
)
def test_an_instruction_that_the_core_lacks_faults(core, assembly):
    with pytest.raises(Fault):
        call(core, assembly)


def test_a_write_to_flash_faults():
    with pytest.raises(Fault, match="stopped"):
        call("cortex-m0", "movs r1, #0; str r0, [r1]; bx lr")


def test_an_endless_loop_is_stopped():
    with pytest.raises(Fault, match="never returned"):
        call("cortex-m0", "1: b 1b", blocks=1000)
    with pytest.raises(Fault, match="never returned"):
        call("avr", "1: rjmp 1b", most=1000)


@pytest.mark.parametrize("core", ["any", "avr"])
def test_a_model_whose_learner_is_too_large_for_an_avr_still_predicts_there(core):
    program = random_program(0, 784, 26, shared=True)
    found = profile(program, "avr", Options(core=core), np.zeros((1, 784)))
    assert 784 * 26 < found.predict.flash < 2**15
    assert found.learn is None
