#define MODEL_STATE_MAGIC 0x01534B50ul /* "PKS", and the format's version */

/* One pass over a slot, a block at a time. It writes, or else it reads and compares. */
typedef struct {
    const model_storage_t *storage;
    uint32_t offset, crc, sequence;
    uint8_t slot, writing, failed, differs;
    uint8_t block[MODEL_STATE_BLOCK];
} model_pass_t;

/* Carries the low `size` bytes of a value, and returns what the slot has in their place. */
static inline uint32_t model_carry(model_pass_t *pass, uint32_t value, int size) {
    const model_storage_t *storage = pass->storage;
    uint32_t found = 0;
    int shift, bit;
    for (shift = 0; shift < 8 * size; shift += 8, pass->offset++) {
        uint8_t at = (uint8_t)(pass->offset % MODEL_STATE_BLOCK), byte = (uint8_t)(value >> shift);
        if (!pass->writing && at == 0 && !pass->failed) {
            pass->failed = 0 != storage->read(storage->context, pass->slot, pass->offset,
                                              pass->block, MODEL_STATE_BLOCK);
        }
        if (pass->writing || pass->failed) {
            pass->block[at] = byte;
        }
        if (pass->writing && at == MODEL_STATE_BLOCK - 1 && !pass->failed) {
            pass->failed = 0 != storage->write(storage->context, pass->slot, pass->offset - at,
                                               pass->block, MODEL_STATE_BLOCK);
        }
        if (pass->block[at] != byte) {
            pass->differs = 1;
        }
        found |= (uint32_t)pass->block[at] << shift;
        pass->crc ^= pass->block[at];
        for (bit = 0; bit < 8; bit++) {
            pass->crc = pass->crc & 1 ? (pass->crc >> 1) ^ 0xEDB88320u : pass->crc >> 1;
        }
    }
    return found;
}

/* Carries the checksum so far, which is itself left out of later ones. True if it is right. */
static inline int model_carry_checksum(model_pass_t *pass) {
    uint32_t crc = pass->crc;
    int right = model_carry(pass, ~crc, 4) == ~crc;
    pass->crc = crc;
    return right;
}

static inline int model_carry_header(model_pass_t *pass) {
    uint32_t magic = model_carry(pass, MODEL_STATE_MAGIC, 4);
    uint32_t fingerprint = model_carry(pass, MODEL_FINGERPRINT, 4);
    pass->sequence = model_carry(pass, pass->sequence, 4);
    if (!model_carry_checksum(pass)) {
        return magic == 0 || ~magic == 0 ? MODEL_NOTHING_SAVED : MODEL_DAMAGED;
    }
    if (magic != MODEL_STATE_MAGIC) {
        return MODEL_OTHER_FORMAT;
    }
    return fingerprint == MODEL_FINGERPRINT ? MODEL_LOADED : MODEL_OTHER_MODEL;
}

#define MODEL_CARRY(field, type, size)                                           \
    do {                                                                         \
        type found = (type)model_carry(pass, (uint32_t)learner->field, size);    \
        if (into) {                                                              \
            into->field = found;                                                 \
        }                                                                        \
    } while (0)

/* Makes a whole pass, which copies the slot `into` a learner if there is one. */
static inline int model_carry_state(model_pass_t *pass, const model_learner_t *learner,
                                    model_learner_t *into) {
    int j, k, status;
    pass->offset = 0;
    pass->crc = 0xFFFFFFFFu;
    pass->failed = pass->differs = 0;
    status = model_carry_header(pass);
    if (status == MODEL_LOADED) {
        pass->differs = 0;
        for (k = 0; k < MODEL_CLASSES; k++) {
            MODEL_CARRY(biases[k], int32_t, 4);
        }
        MODEL_CARRY(recent_errors, int16_t, 4);
        MODEL_CARRY(usual_errors, int16_t, 4);
        MODEL_CARRY(examples, int32_t, 4);
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            for (k = 0; k < MODEL_CLASSES; k++) {
                MODEL_CARRY(weights[MODEL_WEIGHT_INDEX(k, j)], int16_t, 2);
            }
        }
#if MODEL_SPARES
        for (k = 0; k < MODEL_SPARES; k++) {
            for (j = 0; j <= MODEL_HEAD_INPUTS; j++) {
                MODEL_CARRY(memories[k][j], int16_t, 2);
            }
        }
#endif
        while (pass->offset < MODEL_STATE_BYTES - 4) {
            model_carry(pass, 0, 1);
        }
        status = model_carry_checksum(pass) ? MODEL_LOADED : MODEL_DAMAGED;
    }
    return pass->failed ? MODEL_STORAGE_ERROR : status;
}

/* Points `pass` at the newest whole state of this model. With none, it points at slot 1 with
 * sequence number 0, and the result is the graver of the two slots' faults. */
static inline int model_find_newest(model_pass_t *pass, const model_learner_t *learner,
                                    const model_storage_t *storage) {
    uint32_t newest = 0;
    uint8_t slot = 1, differs = 1;
    int fault = MODEL_NOTHING_SAVED;
    pass->storage = storage;
    pass->sequence = pass->writing = 0;
    for (pass->slot = 0; pass->slot < 2; pass->slot++) {
        int status = model_carry_state(pass, learner, 0);
        if (status == MODEL_LOADED && pass->sequence > newest) {
            newest = pass->sequence;
            slot = pass->slot;
            differs = pass->differs;
        }
        fault = status < fault ? status : fault;
    }
    pass->sequence = newest;
    pass->slot = slot;
    pass->differs = differs;
    return newest && fault != MODEL_STORAGE_ERROR ? MODEL_LOADED : fault;
}

static inline int model_learner_load(model_learner_t *learner, const model_storage_t *storage) {
    model_pass_t pass;
    int status = model_find_newest(&pass, learner, storage);
    if (status != MODEL_LOADED) {
        return status;
    }
    if (model_carry_state(&pass, learner, learner) != MODEL_LOADED) {
        model_learner_init(learner); /* it was whole a moment ago; half of it is no use */
        return MODEL_STORAGE_ERROR;
    }
    learner->sequence = pass.sequence;
    return MODEL_LOADED;
}

static inline int model_store(model_learner_t *learner, const model_storage_t *storage, int force) {
    model_pass_t pass;
    int status = model_find_newest(&pass, learner, storage);
    if (status == MODEL_STORAGE_ERROR || (!force && status <= MODEL_OTHER_MODEL)) {
        return status;
    }
    if (!force && pass.sequence > learner->sequence) {
        return MODEL_NOT_LOADED;
    }
    learner->sequence = pass.sequence;
    if (!pass.differs) {
        return 0;
    }
    learner->sequence = ++pass.sequence; /* now, since a write that reports failure may yet hold */
    pass.slot = !pass.slot;
    if (storage->erase && storage->erase(storage->context, pass.slot) != 0) {
        return MODEL_STORAGE_ERROR;
    }
    pass.writing = 1;
    status = model_carry_state(&pass, learner, 0);
    pass.writing = 0; /* worn cells fail silently, so read it back */
    if (status != MODEL_LOADED || model_carry_state(&pass, learner, 0) != MODEL_LOADED) {
        return MODEL_STORAGE_ERROR;
    }
    return pass.sequence == learner->sequence ? 1 : MODEL_STORAGE_ERROR;
}

static inline int model_learner_save(model_learner_t *learner, const model_storage_t *storage) {
    return model_store(learner, storage, 0);
}

static inline int model_learner_overwrite(model_learner_t *learner, const model_storage_t *storage) {
    return model_store(learner, storage, 1);
}
