static inline void model_input_levels(const model_input_t *x, int8_t *levels) {
    int j;
    MODEL_UNROLL(MODEL_READINGS_A_TURN)
    for (j = 0; j < MODEL_FEATURES; j++) {
        levels[j] = (int8_t)model_level(x, j);
    }
}
