/* Features of `count` samples of one channel. `mean` is their total / count. */
MODEL_APART int32_t model_total(const model_stored_t *s, int count) {
    const model_stored_t *end = s + count;
    model_total_t total = 0;
#if MODEL_BY_FOURS
    MODEL_FOURS(s, count) {
        total = model_add_distances(total, MODEL_FOUR(s), 0);
    }
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        total += *s++;
    } while (s != end);
    return (int32_t)total;
}

static inline int model_divide(int32_t total, int count) {
    return (int)((uint32_t)total / (unsigned)count);
}

/* 32 for each bit, and the five bits after the first as a fraction. */
static inline int model_log(int32_t value) {
#if MODEL_DSP
    int zeros = __builtin_clz((uint32_t)value);
    return 32 * (26 - zeros) + (int)((uint32_t)value << zeros >> 26);
#else
    int log = 0;
    for (; value >= 64; value >>= 1) {
        log += 32;
    }
    for (; value < 32; value <<= 1) {
        log -= 32;
    }
    return log + (int)value;
#endif
}

/* 32 log2(1 + total / count), near enough. */
static inline int model_loudness(int32_t total, int count) {
    return model_log(total + count) - model_log(count);
}

MODEL_APART int model_minimum(const model_stored_t *s, int count) {
    const model_stored_t *end = s + count;
    model_stored_t least = *s;
#if MODEL_BY_FOURS
    uint32_t four = least * MODEL_ONES;
    MODEL_FOURS(s, count) {
        four = model_select(four, MODEL_FOUR(s), MODEL_FOUR(s), four);
    }
    four = model_select(four, four >> 16, four >> 16, four);
    least = (uint8_t)model_select(four, four >> 8, four >> 8, four);
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        least = *s < least ? *s : least;
    } while (++s != end);
    return (int)least;
}

MODEL_APART int model_maximum(const model_stored_t *s, int count) {
    const model_stored_t *end = s + count;
    model_stored_t most = *s;
#if MODEL_BY_FOURS
    uint32_t four = most * MODEL_ONES;
    MODEL_FOURS(s, count) {
        four = model_select(MODEL_FOUR(s), four, MODEL_FOUR(s), four);
    }
    four = model_select(four >> 16, four, four >> 16, four);
    most = (uint8_t)model_select(four >> 8, four, four >> 8, four);
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        most = *s > most ? *s : most;
    } while (++s != end);
    return (int)most;
}

/* The total distance from the mean. */
MODEL_APART int32_t model_deviation(const model_stored_t *s, int count, model_stored_t mean) {
    const model_stored_t *end = s + count;
    model_total_t total = 0;
#if MODEL_BY_FOURS
    MODEL_FOURS(s, count) {
        total = model_add_distances(total, MODEL_FOUR(s), mean * MODEL_ONES);
    }
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        int distance = (int)*s - (int)mean;
        total += (unsigned)(distance < 0 ? -distance : distance);
    } while (++s != end);
    return (int32_t)total;
}

MODEL_APART int model_roughness(const model_stored_t *s, int count) {
    const model_stored_t *last = s + count - 1;
    model_total_t total = 0;
#if MODEL_BY_FOURS
    MODEL_FOURS(s, count - 1) {
        total = model_add_distances(total, MODEL_FOUR(s), MODEL_FOUR(s + 1));
    }
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        int change = (int)s[1] - (int)s[0];
        total += (unsigned)(change < 0 ? -change : change);
    } while (++s != last);
    return model_loudness((int32_t)total, count);
}

/* How often two runs of samples are on the same side of their means. */
MODEL_APART int32_t model_agreeing(const model_stored_t *s, const model_stored_t *other,
                                   int count, model_stored_t mean, model_stored_t other_mean) {
    const model_stored_t *end = s + count;
    int same = 0;
#if MODEL_BY_FOURS
    MODEL_FOURS(s, count) {
        uint32_t above = model_select(mean * MODEL_ONES, MODEL_FOUR(s), 0, MODEL_ONES);
        uint32_t below = model_select(other_mean * MODEL_ONES, MODEL_FOUR(other), MODEL_ONES, 0);
        same = (int)model_add_distances((uint32_t)same, above, below);
        other += 4;
    }
#endif
    MODEL_UNROLL(MODEL_SAMPLES_A_TURN)
    do {
        same += (*s > mean) == (*other++ > other_mean);
    } while (++s != end);
    return same;
}

static inline int model_crossings(const model_stored_t *s, int count, model_stored_t mean) {
    return model_divide(256 * (count - 1 - model_agreeing(s, s + 1, count - 1, mean, mean)), count);
}

static inline int model_slice(const model_stored_t *s, int count, int number) {
    int start = count * number / 4, size = count * (number + 1) / 4 - start;
    return model_divide(8 * model_total(s + start, size), size);
}

/* How loudly a resonator rings. It passes the band around acos(tuning / 443) radians a sample. */
MODEL_APART int model_band(const model_stored_t *s, int count, int tuning) {
    const model_stored_t *end = s + count - 2;
    model_ring_t last = 0, before = 0;
    int32_t total = 0;
#if MODEL_DSP
    MODEL_UNROLL(2)
    MODEL_FOURS(s, count - 2) {
        int32_t first = s[2] - s[0], second = s[3] - s[1];
        before = model_ring(first, last, before, tuning, &total);
        last = model_ring(second, before, last, tuning, &total);
        first = s[4] - s[2], second = s[5] - s[3];
        before = model_ring(first, last, before, tuning, &total);
        last = model_ring(second, before, last, tuning, &total);
    }
#endif
    do {
        int32_t echo = ((int32_t)tuning * last + ((int32_t)-192 * before + 128)) >> 8;
        before = last;
        last = (model_ring_t)((int)s[2] - (int)s[0] + (model_ring_t)echo);
        total += last < 0 ? -last : last;
    } while (++s != end);
    return model_loudness(total, count);
}
