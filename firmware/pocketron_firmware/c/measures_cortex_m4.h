/* A loop over samples, four at a time. It leaves one to four of them. */
#define MODEL_FOURS(s, count) for (int turns = ((count) - 1) / 4; turns != 0; turns--, s += 4)

/* Four samples of 8 bits, from any address. */
typedef uint32_t __attribute__((__may_alias__, __aligned__(1))) model_four_t;
#define MODEL_FOUR(s) (*(const model_four_t *)(const void *)(s))
#define MODEL_ONES 0x01010101u

/* Adds the distance between each byte of a and the same byte of b. */
MODEL_INLINE uint32_t model_add_distances(uint32_t total, uint32_t a, uint32_t b) {
    __asm__("usada8 %0, %1, %2, %0" : "+r"(total) : "r"(a), "r"(b));
    return total;
}

/* For each byte: a >= b ? yes : no. */
MODEL_INLINE uint32_t model_select(uint32_t a, uint32_t b, uint32_t yes, uint32_t no) {
    uint32_t chosen;
    __asm__("usub8 %0, %1, %2\n"
            "sel %0, %3, %4"
            : "=&r"(chosen)
            : "r"(a), "r"(b), "r"(yes), "r"(no)
            : "cc");
    return chosen;
}

/* One step of model_band's resonator. */
MODEL_INLINE int32_t model_ring(int32_t change, int32_t last, int32_t before, int tuning,
                                int32_t *total) {
    __asm__("mla %0, %0, %5, %6\n"
            "mla %0, %3, %4, %0\n"
            "add %0, %2, %0, asr #8\n"
            "eors %2, %0, %0, asr #32 @ the sign goes to the carry, which completes the negation\n"
            "adc %1, %1, %2"
            : "+&r"(before), "+&r"(*total), "+&r"(change)
            : "r"(last), "r"(tuning), "r"(-192), "r"(128)
            : "cc");
    return before;
}
