"""Saving and loading in C, on emulated NOR flash and EEPROM."""

from pathlib import Path

import pytest

from devices import exported, run_c
from learners import with_spares
from pocketron.reference.learner import Learner
from pocketron.reference.state import encode
from programs import ROOM

PROGRAM = with_spares(ROOM, 1)


def run(body):
    """The body states its expectations with `assert`."""
    flash = Path(__file__).with_name("nor_flash.h").read_text()
    main = f'{flash}int main(void) {{ memset(flash, 0xFF, sizeof flash); {body} puts("done"); }}'
    assert run_c({**exported(PROGRAM, "c"), "main.c": main}) == "done\n"


@pytest.mark.parametrize("storage", ["&nor", "&eeprom"])
def test_a_power_cut_after_any_byte_leaves_the_last_state_or_the_one_before(storage):
    run(f"""
        for (int save = 1; save <= 4; save++) {{
            uint8_t before[sizeof flash];
            long cut = 0;
            memcpy(before, flash, sizeof flash);
            for (int result = -1; result < 0; cut++) {{
                memcpy(flash, before, sizeof flash);
                power = cut;
                result = store(save, {storage});
                power = -1;
                int found = restart({storage});
                int earlier = save > 1 ? found == save - 1 : found <= 0;
                assert(found == save || (result < 0 && earlier));
                if (result < 0) assert(store(9, {storage}) == 1 && restart({storage}) == 9);
            }}
            assert(cut > ROOM_STATE_BYTES);
        }}
    """)


def test_a_state_with_any_bit_flipped_is_rejected():
    run("""
        for (int save = 1; save <= 2; save++) {
            assert(store(save, &nor) == 1);
            for (int bit = 0; bit < 8 * ROOM_STATE_BYTES; bit++) {
                flash[save - 1][bit / 8] ^= (uint8_t)(1 << bit % 8);
                assert(restart(&nor) == (save == 1 ? ROOM_DAMAGED : 1));
                flash[save - 1][bit / 8] ^= (uint8_t)(1 << bit % 8);
            }
        }
    """)


def test_no_misread_bit_loads_the_older_state_or_erases_the_newest():
    """A misread in the last pass, which copies or reads back, is reported as an error."""
    run("""
        for (int save = 1; save <= 3; save++) {
            uint8_t before[2][ROOM_STATE_BYTES];
            int newest = (save - 1) % 2, searching = 2 + ROOM_STATE_BYTES / 32;
            misread = 0;
            assert(store(save, &nor) == 1);
            memcpy(before, flash, sizeof flash);
            for (misread = 1; misread <= searching + ROOM_STATE_BYTES / 32; misread++) {
                for (misread_bit = 0; misread_bit < 256; misread_bit++) {
                    reads = 0;
                    assert(restart(&nor) == (misread <= searching ? save : ROOM_STORAGE_ERROR));
                    reads = 0;
                    assert(store(9, &nor) == (misread <= searching ? 1 : ROOM_STORAGE_ERROR));
                    assert(memcmp(flash[newest], before[newest], ROOM_STATE_BYTES) == 0);
                    memcpy(flash, before, sizeof flash);
                }
            }
        }
    """)


def test_saving_spares_the_flash_and_what_was_not_loaded_and_notices_wear():
    run("""
        room_learner_t learner = after(1);
        room_input_t x[] = {1, 2};
        assert(restart(&nor) == ROOM_NOTHING_SAVED && store(5, &nor) == 1);
        changes = 0;
        assert(room_learner_save(&learner, &nor) == ROOM_NOT_LOADED);
        assert(room_learner_load(&learner, &nor) == ROOM_LOADED);
        assert(room_learner_save(&learner, &nor) == 0 && changes == 0);
        room_learner_learn(&learner, x, 0);
        worn = 1;
        assert(room_learner_save(&learner, &nor) == ROOM_STORAGE_ERROR && restart(&nor) == 5);
        worn = 0;
        assert(room_learner_save(&learner, &nor) == 1);
    """)


def test_loading_leaves_the_older_state_unread_and_reports_any_read_that_fails():
    run("""
        for (int save = 1; save <= 3; save++) {
            assert(store(save, &nor) == 1);
            reads = 0;
            assert(restart(&nor) == save && reads == 2 + 2 * ROOM_STATE_BYTES / 32);
            for (bad_read = reads; bad_read; bad_read--) {
                reads = 0;
                assert(restart(&nor) == ROOM_STORAGE_ERROR);
            }
        }
    """)


def test_another_models_state_is_neither_loaded_nor_lost():
    run(f"""
        static const uint8_t other[] = {{{", ".join(map(str, encode(Learner(ROOM))))}}};
        room_learner_t learner = after(1);
        memcpy(flash[0], other, sizeof other);
        assert(restart(&nor) == ROOM_OTHER_MODEL);
        assert(room_learner_save(&learner, &nor) == ROOM_OTHER_MODEL && changes == 0);
        assert(store(1, &nor) == 1 && restart(&nor) == 1);
    """)
