#define MODEL_STATE_MAGIC 0x01534B50ul /* "PKS", and the format's version */

/* One pass over a slot, a block at a time. It writes, or else it reads and compares. */
typedef struct {
    const model_storage_t *storage;
    uint32_t offset, crc, sequence;
    uint8_t slot, writing, failed, differs;
    uint8_t block[MODEL_STATE_BLOCK];
} model_pass_t;

/* zlib's CRC-32 of 16 more bits, four at a time: a table for eight would take a kilobyte. */
static inline uint32_t model_crc(uint32_t crc, unsigned half) {
    static const uint32_t remainders[16] MODEL_FLASH = {
        0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
        0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
        0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
    uint8_t nibble;
    crc ^= half;
    MODEL_UNROLL(4)
    for (nibble = 0; nibble < 4; nibble++) {
        crc = (crc >> 4) ^ MODEL_READ(remainders[crc & 15]);
    }
    return crc;
}

/* Carries 16 bits, and returns what the slot has in their place. */
MODEL_APART uint16_t model_carry_half(model_pass_t *pass, uint16_t value) {
    unsigned at = (unsigned)(pass->offset % MODEL_STATE_BLOCK), found = value;
    uint8_t *bytes = pass->block + at;
    if (pass->writing) {
        bytes[0] = (uint8_t)value;
        bytes[1] = (uint8_t)(value >> 8);
        if (at == MODEL_STATE_BLOCK - 2 && !pass->failed) {
            pass->failed = 0 != pass->storage->write(pass->storage->context, pass->slot,
                                                     pass->offset - at, pass->block,
                                                     MODEL_STATE_BLOCK);
        }
    } else {
        if (at == 0 && !pass->failed) {
            pass->failed = 0 != pass->storage->read(pass->storage->context, pass->slot,
                                                    pass->offset, bytes, MODEL_STATE_BLOCK);
        }
        if (!pass->failed) {
            found = bytes[0] | (unsigned)bytes[1] << 8;
        }
        if (found != value) {
            pass->differs = 1;
        }
    }
    pass->offset += 2;
    pass->crc = model_crc(pass->crc, found);
    return (uint16_t)found;
}

static inline uint32_t model_carry(model_pass_t *pass, uint32_t value) {
    uint32_t low = model_carry_half(pass, (uint16_t)value);
    return low | (uint32_t)model_carry_half(pass, (uint16_t)(value >> 16)) << 16;
}

/* Carries the checksum so far, which is itself left out of later ones. True if it is right. */
static inline int model_carry_checksum(model_pass_t *pass) {
    uint32_t crc = pass->crc;
    int right = model_carry(pass, ~crc) == ~crc;
    pass->crc = crc;
    return right;
}

static inline int model_carry_header(model_pass_t *pass) {
    uint32_t magic, fingerprint;
    pass->offset = 0;
    pass->crc = 0xFFFFFFFFu;
    magic = model_carry(pass, MODEL_STATE_MAGIC);
    fingerprint = model_carry(pass, MODEL_FINGERPRINT);
    pass->sequence = model_carry(pass, pass->sequence);
    if (!model_carry_checksum(pass)) {
        return magic == 0 || ~magic == 0 ? MODEL_NOTHING_SAVED : MODEL_DAMAGED;
    }
    if (magic != MODEL_STATE_MAGIC) {
        return MODEL_OTHER_FORMAT;
    }
    return fingerprint == MODEL_FINGERPRINT ? MODEL_LOADED : MODEL_OTHER_MODEL;
}

#define MODEL_CARRY(field, type, carry, bits)                      \
    do {                                                           \
        type found = (type)carry(pass, (bits)learner->field);      \
        if (into) {                                                \
            into->field = found;                                   \
        }                                                          \
    } while (0)
#define MODEL_CARRY_32(field, type) MODEL_CARRY(field, type, model_carry, uint32_t)
#define MODEL_CARRY_16(field) MODEL_CARRY(field, int16_t, model_carry_half, uint16_t)

/* Makes a whole pass, which copies the slot `into` a learner if there is one. */
static inline int model_carry_state(model_pass_t *pass, const model_learner_t *learner,
                                    model_learner_t *into) {
    int j, k, status = model_carry_header(pass);
    if (status == MODEL_LOADED) {
        pass->differs = 0;
        for (k = 0; k < MODEL_CLASSES; k++) {
            MODEL_CARRY_32(biases[k], int32_t);
        }
        MODEL_CARRY_32(recent_errors, int16_t);
        MODEL_CARRY_32(usual_errors, int16_t);
        MODEL_CARRY_32(examples, int32_t);
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            for (k = 0; k < MODEL_CLASSES; k++) {
                MODEL_CARRY_16(weights[MODEL_WEIGHT_INDEX(k, j)]);
            }
        }
#if MODEL_SPARES
        for (k = 0; k < MODEL_SPARES; k++) {
            for (j = 0; j <= MODEL_HEAD_INPUTS; j++) {
                MODEL_CARRY_16(memories[k][j]);
            }
        }
#endif
        while (pass->offset < MODEL_STATE_BYTES - 4) {
            model_carry_half(pass, 0);
        }
        status = model_carry_checksum(pass) ? MODEL_LOADED : MODEL_DAMAGED;
    }
    return pass->failed ? MODEL_STORAGE_ERROR : status;
}

/* A slot's sequence number, or 0 unless its header is right. Damage may be a misread bit, so it
 * gets a second look. */
MODEL_APART uint32_t model_sequence_in(model_pass_t *pass, uint8_t slot) {
    int status, looks = 2;
    pass->slot = slot;
    do {
        status = model_carry_header(pass);
    } while (status == MODEL_DAMAGED && --looks);
    return status == MODEL_LOADED ? pass->sequence : 0;
}

/* Points `pass` at the newest whole state of this model. With none, it points at slot 1 with
 * sequence number 0, and the result is the graver of the two slots' faults. */
static inline int model_find_newest(model_pass_t *pass, const model_learner_t *learner,
                                    const model_storage_t *storage) {
    uint32_t first, second;
    int tries, fault = MODEL_NOTHING_SAVED;
    pass->storage = storage;
    pass->sequence = pass->writing = pass->failed = 0;
    first = model_sequence_in(pass, 0);
    second = model_sequence_in(pass, 1);
    pass->slot = second > first; /* the older is needed only if this one is not whole */
    for (tries = 0; tries < 2; tries++, pass->slot = !pass->slot) {
        int status, looks = 2;
        do {
            status = model_carry_state(pass, learner, 0);
        } while (status == MODEL_DAMAGED && --looks);
        if (status == MODEL_LOADED && pass->sequence) {
            return MODEL_LOADED;
        }
        fault = status < fault ? status : fault;
    }
    pass->sequence = 0;
    pass->slot = pass->differs = 1;
    return fault;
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
