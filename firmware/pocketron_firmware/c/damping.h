/* Takes from the levels most of what they have along the directions in which all examples vary
 * most. A step along those would move the scores of every example. */
static inline void model_damp(model_levels_t *levels) {
    int j, n;
    for (n = 0; n < MODEL_DIRECTIONS; n++) {
        const int8_t *direction = model_directions[n];
        int32_t product = 32;
        int along;
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            product += levels->at[j] * MODEL_READ(direction[j]);
        }
        along = (int)(product >> 6);
        for (j = 0; j < MODEL_HEAD_INPUTS; j++) {
            int rest = levels->at[j] - (int)(((int32_t)along * MODEL_READ(direction[j]) + 128) >> 8);
            if (MODEL_RARELY((unsigned)rest + 127 > 254)) {
                rest = rest < 0 ? -127 : 127;
            }
            levels->at[j] = (int8_t)rest;
        }
    }
}
