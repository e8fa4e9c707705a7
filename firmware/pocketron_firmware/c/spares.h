MODEL_INLINE int32_t model_clip(int32_t value, int32_t limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* How far class k's score is above the other's. */
static inline int32_t model_lead(const model_learner_t *learner, const model_levels_t *levels, int k,
                                 int other) {
    int32_t lead = learner->biases[k] - learner->biases[other];
    int j;
    for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
        int weight = model_learner_weight(learner, k, j) - model_learner_weight(learner, other, j);
        lead += (int32_t)weight * levels->at[j];
    }
    return lead;
}

/* Moves class k alone toward the levels or, if `sign` is -1, away from them. */
static inline void model_move(model_learner_t *learner, const model_levels_t *levels, int k, int sign) {
    int j;
    for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
        int16_t *weight = &learner->weights[MODEL_WEIGHT_INDEX(k, j)];
        int32_t step = ((int32_t)levels->at[j] * MODEL_SPARE_RATE + 128) >> 8;
        *weight = (int16_t)model_clip(*weight + sign * step, MODEL_WEIGHT_LIMIT);
    }
    learner->biases[k] =
        model_clip(learner->biases[k] + sign * model_bias_step(MODEL_SPARE_RATE), MODEL_BIAS_LIMIT);
}

/* Fills `centre` with a stored centre or, after those, a spare class's own. Returns its class, or
 * -1 for a spare class that has none yet. */
static inline int model_centre(const model_learner_t *learner, int index, model_levels_t *centre) {
    volatile int8_t *at = centre->at; /* or the loop may become a call to memcpy */
    int j, spare = index - MODEL_CENTRES;
    for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
        at[j] = (int8_t)(spare < 0 ? MODEL_READ(model_centres[index][j])
                                   : learner->memories[spare][1 + j]);
    }
    if (spare < 0) {
        return MODEL_READ(model_centre_classes[index]);
    }
    return learner->memories[spare][0] ? MODEL_FIRST_SPARE + spare : -1;
}

/* A memory is a count of lessons, then their running mean. */
static inline void model_remember(int16_t *memory, const model_levels_t *levels) {
    int j, lessons = memory[0] < 8 ? memory[0] + 1 : 8;
    int shift = (lessons >= 2) + (lessons >= 4) + (lessons >= 8);
    memory[0] = (int16_t)lessons;
    for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
        int mean = memory[1 + j];
        memory[1 + j] = (int16_t)(mean + ((levels->at[j] - mean + (1 << shift >> 1)) >> shift));
    }
}

static inline int model_attract(model_learner_t *learner, const model_levels_t *levels, int k,
                                int rival) {
    if (model_lead(learner, levels, k, rival) > MODEL_SPARE_MARGIN) {
        return 0;
    }
    model_move(learner, levels, k, 1);
    return 1;
}

/* Teaches a spare class. Only its own row moves, and the other classes' centres push it back. */
static inline int model_teach(model_learner_t *learner, const model_levels_t *levels, int k,
                              int rival) {
    int16_t *memory = learner->memories[k - MODEL_FIRST_SPARE];
    model_levels_t centre;
    int j, sweep, moved = 1, updated = 0;
    if (memory[0] == 0) {
        volatile int16_t *weights = learner->weights; /* or the loop may become a call to memmove */
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            weights[MODEL_WEIGHT_INDEX(k, j)] = weights[MODEL_WEIGHT_INDEX(rival, j)];
        }
        learner->biases[k] = learner->biases[rival];
    }
    model_remember(memory, levels);
    for (sweep = 0; sweep < 4 && moved; sweep++) {
        moved = model_attract(learner, levels, k, rival);
        for (j = 0; j < MODEL_CENTRES + MODEL_SPARES; j++) {
            int own = model_centre(learner, j, &centre);
            if (own >= 0 && own != k && model_lead(learner, &centre, own, k) <= MODEL_SPARE_GUARD) {
                model_move(learner, &centre, k, -1);
                model_attract(learner, levels, k, rival);
                moved = 1;
            }
        }
        updated |= moved;
    }
    return updated;
}
