MODEL_INLINE int8_t model_relu(int32_t sum, int shift) {
#if defined(__AVR__) /* where a shift is a loop */
    int32_t level = sum < 0 ? 0 : sum >> shift;
#else
    int32_t level = sum >> shift < 0 ? 0 : sum >> shift;
#endif
    return (int8_t)(level < 127 ? level : 127);
}

MODEL_INLINE int8_t model_sign(int32_t sum) {
    return (int8_t)(sum < 0 ? -1 : 1);
}
