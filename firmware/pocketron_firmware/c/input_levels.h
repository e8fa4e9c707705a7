static inline void model_input_levels(const model_input_t *x, int8_t *levels) {
    int j = 0;
#if MODEL_READINGS_A_TURN == 4 /* compilers unroll this badly */
    for (; j + 4 <= MODEL_FEATURES; j += 4) {
        levels[j] = (int8_t)model_level(x, j);
        levels[j + 1] = (int8_t)model_level(x, j + 1);
        levels[j + 2] = (int8_t)model_level(x, j + 2);
        levels[j + 3] = (int8_t)model_level(x, j + 3);
    }
#endif
#if MODEL_READINGS_A_TURN == 1 || MODEL_FEATURES % 4
    for (; j < MODEL_FEATURES; j++) {
        levels[j] = (int8_t)model_level(x, j);
    }
#endif
}
