/* Two slots of NOR flash: erasing sets bits, and programming can only clear them. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "room.h"

static uint8_t flash[2][ROOM_STATE_BYTES];
static long power = -1; /* how many more bytes can change before the cut, or -1 */
static long changes, reads;
static long bad_read; /* which read fails, counting from 1 */
static long misread, misread_bit; /* which read gets a bit wrong, and which bit */
static int worn; /* programming claims to succeed, and does nothing */

static int change(uint8_t *cell, uint8_t value) {
    if (power == 0) return 1;
    power -= power > 0;
    changes++;
    *cell = value;
    return 0;
}

static int read_flash(void *context, int slot, uint32_t at, uint8_t *bytes, unsigned size) {
    (void)context;
    if (++reads == bad_read) return 1;
    memcpy(bytes, &flash[slot][at], size);
    if (reads == misread) bytes[misread_bit / 8] ^= (uint8_t)(1 << misread_bit % 8);
    return 0;
}

static int program_flash(void *context, int slot, uint32_t at, const uint8_t *bytes, unsigned size) {
    assert(at % 32 == 0 && size == 32);
    for (uint8_t *cell = &flash[slot][at]; size-- && !worn; cell++) {
        assert(context || *cell == 0xFF); /* with a context it is EEPROM, which needs no erasing */
        if (change(cell, *bytes++)) return 1;
    }
    return 0;
}

static int erase_flash(void *context, int slot) {
    (void)context;
    for (int at = ROOM_STATE_BYTES; at--;) {
        if (change(&flash[slot][at], 0xFF)) return 1;
    }
    return 0;
}

const room_storage_t nor = {read_flash, program_flash, erase_flash, NULL};
const room_storage_t eeprom = {read_flash, program_flash, NULL, flash};

/* A learner after `lessons` contradictory examples. */
static room_learner_t after(int lessons) {
    room_learner_t learner;
    room_input_t x[ROOM_FEATURES] = {137, 127};
    memset(&learner, 0, sizeof learner);
    room_learner_init(&learner);
    while (learner.examples < lessons) room_learner_learn(&learner, x, learner.examples % ROOM_CLASSES);
    return learner;
}

/* Restarts, and gives the lessons of the state that loads, which must be whole, or the fault. */
static int restart(const room_storage_t *storage) {
    room_learner_t learner = after(0), whole;
    int status = room_learner_load(&learner, storage);
    whole = after(learner.examples);
    whole.sequence = learner.sequence;
    assert(memcmp(&learner, &whole, sizeof whole) == 0);
    return status == ROOM_LOADED ? learner.examples : status;
}

static int store(int lessons, const room_storage_t *storage) {
    room_learner_t learner = after(lessons);
    return room_learner_overwrite(&learner, storage);
}
