/* Tables stay in flash. AVR has an address space of its own for it, read through lpm. */
#if defined(__AVR__)
#define MODEL_FLASH __attribute__((__progmem__))
#define MODEL_READ(item) ((__typeof__((item) + 0))(__typeof__(item))model_read(&(item), sizeof(item)))
#define MODEL_SUM(sum, a, b) ((sum) + ((a) + (b))) /* two products of bytes fit its narrow int */

static inline __attribute__((__always_inline__)) uint32_t model_read(const void *at, uint8_t size) {
    uint8_t byte;
    uint16_t half;
    uint32_t word;
    if (size == 1) {
        __asm__("lpm %0, Z" : "=r"(byte) : "z"(at));
        return byte;
    }
    if (size == 2) {
        __asm__("lpm %A0, Z+\n\tlpm %B0, Z" : "=&r"(half), "+z"(at));
        return half;
    }
    __asm__("lpm %A0, Z+\n\tlpm %B0, Z+\n\tlpm %C0, Z+\n\tlpm %D0, Z" : "=&r"(word), "+z"(at));
    return word;
}
#else
#define MODEL_FLASH
#define MODEL_READ(item) (item)
#define MODEL_SUM(sum, a, b) ((sum) + (a) + (b))
#endif

/* MODEL_INLINE is for the body of an inner loop, which -Os would otherwise call.
 * MODEL_APART is for a loop that needs the registers to itself, and should exist only once. */
#if defined(__GNUC__)
#define MODEL_INLINE static inline __attribute__((__always_inline__))
#define MODEL_APART static __attribute__((__noinline__, __unused__))
#define MODEL_RARELY(condition) __builtin_expect(condition, 0)
#define MODEL_ALIGNED __attribute__((__aligned__(4)))
#else
#define MODEL_INLINE static inline
#define MODEL_APART static inline
#define MODEL_RARELY(condition) (condition)
#endif

/* MODEL_CROWDED is for assembly that takes nearly every register. Inlined among a caller's own
 * values, it is more than Clang can allocate. */
#if defined(__clang__)
#define MODEL_CROWDED(linkage) MODEL_APART
#else
#define MODEL_CROWDED(linkage) linkage
#endif

/* MODEL_UNROLL is for a loop whose turns are too short to pay for their own counting.
 * MODEL_BRANCH is for a rare case, which would cost every time if it became conditional moves.
 * MODEL_JOIN is for a value after such a case, or what follows would be copied into each branch. */
#if MODEL_FOR_SPEED && !defined(__AVR__) && defined(__GNUC__) && \
    (__GNUC__ >= 8 || defined(__clang__))
#define MODEL_PRAGMA(text) _Pragma(#text)
#define MODEL_UNROLL(turns) MODEL_PRAGMA(GCC unroll turns)
#define MODEL_BRANCH(condition) (MODEL_RARELY(condition) && __extension__({ __asm__ volatile(""); 1; }))
#define MODEL_JOIN(value) __asm__("" : "+r"(value))
#else
#define MODEL_UNROLL(turns)
#define MODEL_BRANCH(condition) (condition)
#define MODEL_JOIN(value)
#endif
