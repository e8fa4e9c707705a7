static inline void model_learner_init(model_learner_t *learner) {
    volatile model_learner_t *fresh = learner; /* or the loops may become calls to memcpy */
    int j, k;
    for (j = 0; j < MODEL_LEARNER_WEIGHTS; j++) {
        fresh->weights[j] = 0; /* a kernel's layout may have padding */
    }
    for (k = 0; k < MODEL_CLASSES; k++) {
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            fresh->weights[MODEL_WEIGHT_INDEX(k, j)] = (int16_t)(model_weight(k, j) * MODEL_GAIN);
        }
        fresh->biases[k] = model_bias(k) * MODEL_GAIN;
    }
#if MODEL_SPARES
    for (k = 0; k < MODEL_SPARES; k++) {
        for (j = 0; j <= MODEL_HEAD_INPUTS; j++) {
            fresh->memories[k][j] = (int16_t)MODEL_READ(model_first_memories[k][j]);
        }
    }
#endif
    learner->recent_errors = MODEL_FIRST_RECENT_ERRORS;
    learner->usual_errors = MODEL_FIRST_USUAL_ERRORS;
    learner->examples = 0;
    learner->sequence = 0;
}

static inline int model_learner_scores(const model_learner_t *learner, const model_input_t *x,
                                       int32_t *scores) {
    model_levels_t levels;
    model_head_levels(x, &levels);
    model_learner_sums(learner, &levels, scores);
    return model_argmax(scores);
}

static inline int model_learner_predict(const model_learner_t *learner, const model_input_t *x) {
    int32_t scores[MODEL_CLASSES];
    return model_learner_scores(learner, x, scores);
}

static inline int model_learner_weight(const model_learner_t *learner, int k, int j) {
    return learner->weights[MODEL_WEIGHT_INDEX(k, j)];
}

/* Returns how far errors are above the usual, which suggests that the world has changed. */
MODEL_INLINE int model_keep_pace(model_learner_t *learner, int mistake) {
    int error = mistake ? 16384 : 0;
    int recent = learner->recent_errors + ((error - learner->recent_errors) >> 5);
    int usual = learner->usual_errors + ((error - learner->usual_errors) >> 8);
    int surprise = recent - usual - usual;
    learner->recent_errors = (int16_t)recent;
    learner->usual_errors = (int16_t)usual;
    return surprise < 0 ? 0 : surprise;
}

/* The first best class but k. */
MODEL_INLINE int model_rival(const int32_t *scores, int k) {
#if MODEL_CLASSES == 2
    (void)scores;
    return k ^ 1;
#else
    int32_t highest = INT32_MIN;
    int other, rival = 0;
    for (other = 0; other < MODEL_CLASSES; other++) {
        if (scores[other] > highest && other != k) {
            highest = scores[other];
            rival = other;
        }
    }
    return rival;
#endif
}

MODEL_INLINE int32_t model_bias_step(int rate) {
    return MODEL_BIAS_LEVEL * (((int32_t)MODEL_BIAS_LEVEL * rate + 128) >> 8);
}

static inline int model_learner_learn(model_learner_t *learner, const model_input_t *x, int k) {
    model_levels_t levels;
    int32_t scores[MODEL_CLASSES], lead, shortfall, step;
    int rival, surprise, most, rate;
    uint8_t shares;
    if (MODEL_RARELY((unsigned)k >= MODEL_CLASSES)) {
        return MODEL_BAD_CLASS;
    }
    model_head_levels(x, &levels);
    model_learner_sums(learner, &levels, scores);
    rival = model_rival(scores, k);
    learner->examples += learner->examples < MODEL_EXAMPLES_MAX;
#if MODEL_SPARES
    if (k >= MODEL_FIRST_SPARE) {
        return model_teach(learner, &levels, k, rival);
    }
#endif
    lead = scores[k] - scores[rival];
    surprise = model_keep_pace(learner, lead < (rival < k)); /* a tie: the lower wins */
    shortfall = (MODEL_MARGIN >> MODEL_SHARE_SHIFT) + (surprise >> 8) - (lead >> MODEL_SHARE_SHIFT);
    if (shortfall <= 0) {
        return 0;
    }
    /* An example so far behind may be an outlier or mislabelled. */
    most = (MODEL_RARELY(lead >> 1 < -MODEL_MARGIN) ? 2 : 8) + (surprise >> 7);
    shares = (uint8_t)(shortfall < most ? shortfall : most); /* surprise <= 16384, so most <= 136 */
    rate = (int)((uint32_t)shares * MODEL_RATE >> 8);

    step = model_bias_step(rate);
    if (MODEL_RARELY((learner->biases[k] += step) > MODEL_BIAS_LIMIT)) {
        learner->biases[k] = MODEL_BIAS_LIMIT;
    }
    if (MODEL_RARELY((learner->biases[rival] -= step) < -MODEL_BIAS_LIMIT)) {
        learner->biases[rival] = -MODEL_BIAS_LIMIT;
    }
#if MODEL_DIRECTIONS
    model_damp(&levels);
#endif
    model_update(learner->weights, &levels, k, rival, rate);
    return 1;
}
