/* A tie goes to the lowest index. */
MODEL_INLINE int model_argmax(const int32_t *scores) {
    int k, best = 0;
    int32_t highest = scores[0];
    MODEL_UNROLL(MODEL_SCORES_A_TURN)
    for (k = 1; k < MODEL_CLASSES; k++) {
        if (MODEL_BRANCH(scores[k] > highest)) {
            highest = scores[k];
            best = k;
        }
    }
    return best;
}

static inline int model_predict(const model_input_t *x) {
    int32_t sums[MODEL_CLASSES];
    model_sums(x, sums);
    return model_argmax(sums);
}

static inline int model_scores(const model_input_t *x, int32_t *scores) {
    int k;
    model_sums(x, scores);
    for (k = 0; k < MODEL_CLASSES; k++) {
        scores[k] *= MODEL_GAIN;
    }
    return model_argmax(scores);
}
