/* Reading j, clipped to its range and scaled to a level from -127 to 127. */
MODEL_INLINE int model_level(const model_input_t *x, int j) {
    uint32_t offset = model_clipped_offset(model_value(x, j), MODEL_SCALE(j, low),
                                           (uint32_t)MODEL_SCALE(j, span));
    return (int)(offset * (uint32_t)MODEL_SCALE(j, multiplier) >> MODEL_SHIFT) + MODEL_BASE;
}

static inline int model_clipped(const model_input_t *x) {
    int j, count = 0;
    for (j = 0; j < MODEL_FEATURES; j++) {
        count += model_offset(model_value(x, j), MODEL_SCALE(j, low)) > (uint32_t)MODEL_SCALE(j, span);
    }
    return count;
}
