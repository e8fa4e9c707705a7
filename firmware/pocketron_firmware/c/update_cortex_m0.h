/* r4 is the step, r6 the weight's offset from its row, r12 the limit and lr twice that. */
#define MODEL_NUDGE(row, operation, label) \
    "ldrsh r5, [" row ", r6]\n" \
    operation " r5, r4\n" \
    "strh r5, [" row ", r6]\n" \
    "add r5, r12\n" \
    "cmp r5, lr\n" \
    "bhi 2" label "f\n" \
    "3" label ":\n"

#define MODEL_SATURATE(row, label) \
    "2" label ":\n" \
    "cmp r5, #0\n" \
    "mov r5, r12\n" \
    "bge 4f\n" \
    "negs r5, r5\n" \
    "4:\n" \
    "strh r5, [" row ", r6]\n" \
    "b 3" label "b\n"

#define MODEL_NUDGE_BOTH(j) \
    "ldrb r4, [r0, #" j "]\n" \
    "sxtb r4, r4\n" \
    "muls r4, r3, r4\n" \
    "beq 5f\n" \
    "adds r4, #128\n" \
    "asrs r4, r4, #8\n" \
    MODEL_NUDGE("r1", "adds", j "1") \
    MODEL_NUDGE("r2", "subs", j "2") \
    "5:\n"

/* Moves class k's weights toward the levels, and its rival's away. */
static inline void model_update(int16_t *weights, const model_levels_t *levels, int k, int rival,
                                int rate) {
    register const void *r0 __asm__("r0") = levels->at;
    register int16_t *r1 __asm__("r1") = weights + 2 * k, *r2 __asm__("r2") = weights + 2 * rival;
    register int r3 __asm__("r3") = rate, r4 __asm__("r4") = MODEL_WEIGHT_LIMIT;
    register int r5 __asm__("r5") = 4 * MODEL_CLASSES - 2;
    register int r6 __asm__("r6") = 2 * MODEL_LEARNER_WEIGHTS;
    __asm__ volatile(
        ".syntax unified\n"
        "mov r12, r4\n"
        "adds r4, r4\n"
        "mov lr, r4\n"
        "mov r8, r5\n"
        "mov r10, r6\n"
        "movs r6, #0\n"
        "1:\n"
        MODEL_NUDGE_BOTH("0")
        "adds r6, #2\n"
        MODEL_NUDGE_BOTH("1")
        "add r6, r8\n"
        "adds r0, #2\n"
        "cmp r6, r10\n"
        "bne 1b\n"
        "b 6f\n"
        MODEL_SATURATE("r1", "01")
        MODEL_SATURATE("r2", "02")
        MODEL_SATURATE("r1", "11")
        MODEL_SATURATE("r2", "12")
        "6:\n"
        : "+r"(r0), "+r"(r4), "+r"(r5), "+r"(r6)
        : "r"(r1), "r"(r2), "r"(r3)
        : "r8", "r10", "r12", "lr", "cc", "memory");
}
