// provides: exclusive_scan_add exclusive_scan_and exclusive_scan_or
// provides: __scan_add __scan_and __scan_or __scan_xor __scan_smin __scan_smax __scan_umin __scan_umax
#include "overloads.isph"

// Moves x up the gang, and fills the lanes that it leaves.
template <typename T> static inline T slide(T x, uniform int distance, T fill) {
    return __ir<T>("shuffle2", fill, x, programIndex + (programCount - distance));
}

#define SCAN_STEP(op, distance) \
    if (distance < programCount) \
        folded = __ir<T>(#op, folded, slide(folded, distance, fill));

// __scan_<op> gives each lane the fold of the active lanes before it, in as many
// steps as the gang size has bits. fill stands for every other lane.
#define SCAN(op) \
    template <typename T> static inline T __scan_##op(T v, T fill) { \
        bool active = __ir<varying bool>("active"); \
        T folded; \
        unmasked { \
            folded = slide(CHOOSE(T, active, v, fill), 1, fill); \
            SCAN_STEP(op, 1) SCAN_STEP(op, 2) SCAN_STEP(op, 4) SCAN_STEP(op, 8) SCAN_STEP(op, 16) SCAN_STEP(op, 32) \
        } \
        return folded; \
    }

SCAN(add) SCAN(and) SCAN(or) SCAN(xor) SCAN(smin) SCAN(smax) SCAN(umin) SCAN(umax)

#define EXCLUSIVE_SCAN(T, op, identity) \
    static inline T exclusive_scan_##op(T v) { return __scan_##op(v, (varying T)identity); }

INTEGERS(EXCLUSIVE_SCAN, add, 0)
INTEGERS(EXCLUSIVE_SCAN, or, 0)
INTEGERS(EXCLUSIVE_SCAN, and, -1)

// Floats are added strictly in lane order, so that the running sums of positive
// values never decrease.
template <typename T> static inline T running_sums(T v) {
    bool active = __ir<varying bool>("active");
    T sums;
    unmasked {
        T terms = CHOOSE(T, active, v, 0);
        uniform T sum = 0;
        sums = 0;
#pragma unroll
        for (uniform int lane = 1; lane < programCount; lane++) {
            sum += LANE(T, terms, lane - 1);
            sums = __ir<T>("insert", sums, lane, sum);
        }
    }
    return sums;
}

FLOATS(UNARY, varying, exclusive_scan_add, running_sums)
