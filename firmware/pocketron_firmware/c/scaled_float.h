/* A reading times a power of two, cut toward zero, from its bits: no floating point is needed. */
MODEL_INLINE int32_t model_scaled(float reading, int top) {
    union {
        float reading;
        uint32_t bits;
    } both;
    int shift;
    int32_t value;
    both.reading = reading;
    shift = top - (uint8_t)((uint16_t)(both.bits >> 16) >> 7); /* AVR shifts bit by bit */
    if ((unsigned)shift < 24) {
        value = (int32_t)(((both.bits & 0x7FFFFFu) | 0x800000u) >> shift);
    } else if (shift > 0) {
        return 0;
    } else {
        value = 0x1000000; /* beyond every range */
        if (both.bits << 1 > 0xFF000000u) {
            return value; /* NaN, whose sign differs from chip to chip */
        }
    }
    return both.bits >> 31 ? -value : value;
}
