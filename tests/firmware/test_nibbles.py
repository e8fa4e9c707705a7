"""4-bit weights in C. The conformance suite checks their answers."""

from dataclasses import replace

import pytest

from footprints import real_size
from pocketron.engines import emulated, reference
from pocketron.engines.trial import Export
from pocketron.verifying.verify import first_difference, make_trial
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options
from programs import packed, random_program


@pytest.mark.parametrize("core", CORES)
def test_they_halve_the_flash_that_weights_take(core):
    program = packed(random_program(0, 200, 4, [(20, "relu")], shared=True))
    assert program.parameter_bytes == (200 * 20 + 20 * 4) // 2 + 4 * 24
    small, large = (
        real_size(each, core, core) for each in (program, replace(program, packed=False))
    )
    assert large.flash - small.flash > 0.9 * (200 * 20 + 20 * 4) / 2


@pytest.mark.parametrize("core", CORES)
def test_a_head_that_has_learned_keeps_its_width_behind_packed_layers(core):
    learned = random_program(2, 9, 3, [(7, "relu")], wide=True)
    program = replace(packed(learned), head=learned.head)
    assert [program.weight_bits(layer) for layer in program.layers] == [4, 16]
    export, trial = Export(program, Options(core=core)), make_trial(program, None, mixed=12)
    found = emulated.run(core, export, trial)
    assert first_difference(program, trial, reference.run(export, trial), found) is None
