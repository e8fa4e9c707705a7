MODEL_INLINE void model_nudge(int16_t *weight, int step) {
    int moved = *weight + step;
    if (MODEL_RARELY((unsigned)moved + MODEL_WEIGHT_LIMIT > 2u * MODEL_WEIGHT_LIMIT)) {
        moved = moved < 0 ? -MODEL_WEIGHT_LIMIT : MODEL_WEIGHT_LIMIT;
    }
    MODEL_JOIN(moved);
    *weight = (int16_t)moved;
}

MODEL_INLINE void model_nudge_both(int16_t *up, int16_t *down, int8_t level, int rate) {
    if (level != 0) {
#if defined(__AVR__) /* the same in two products of 16 bits, where one of 32 is a call */
        int step = level * (int8_t)(rate >> 8) + ((level * (uint8_t)rate + 128) >> 8);
#else
        int step = (int)(((int32_t)level * rate + 128) >> 8);
#endif
        model_nudge(up, step);
        model_nudge(down, -step);
    }
}

/* Moves class k's weights toward the levels, and its rival's away. */
static inline void model_update(int16_t *weights, const model_levels_t *levels, int k, int rival,
                                int rate) {
    int16_t *up = weights + k, *down = weights + rival;
    MODEL_UNROLL(MODEL_HEAD_INPUTS < 16 ? 1 : 4)
    for (int j = 0; j < MODEL_HEAD_INPUTS; j++) {
        model_nudge_both(&up[j * MODEL_CLASSES], &down[j * MODEL_CLASSES], levels->at[j], rate);
    }
}
