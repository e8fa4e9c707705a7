/* How far a value is above `low`. If that is more than `span`, the value is out of its range. */
MODEL_INLINE uint32_t model_offset(int32_t value, int32_t low) {
    return (uint32_t)value - (uint32_t)low;
}

MODEL_INLINE uint32_t model_clipped_offset(int32_t value, int32_t low, uint32_t span) {
    uint32_t offset = model_offset(value, low);
    if (MODEL_RARELY(offset > span)) {
        offset = value < low ? 0 : span;
    }
    MODEL_JOIN(offset);
    return offset;
}
