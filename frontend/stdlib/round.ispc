// provides: round floor ceil trunc
#include "overloads.isph"

#ifdef __SPMDC_HAS_ROUNDING

BOTH(FLOATS, UNARY_OP, round, "round")
BOTH(FLOATS, UNARY_OP, floor, "floor")
BOTH(FLOATS, UNARY_OP, ceil, "ceil")
BOTH(FLOATS, UNARY_OP, trunc, "ftrunc")

#else

// From whole upwards a T has no fraction, so adding whole to a smaller magnitude
// rounds it. The sign goes back on afterwards, for the sake of negative zero.
#define ROUND_BY_ADDING(T, V, whole) \
    static inline V T round(V T x) { \
        V T magnitude = abs(x); \
        V T rounded = CHOOSE(V T, magnitude < whole, magnitude + whole - whole, magnitude); \
        return T##bits(intbits(rounded) | signbits(x)); \
    } \
    static inline V T floor(V T x) { \
        V T nearest = round(x); \
        return nearest - CHOOSE(V T, nearest > x, 1, 0); \
    } \
    static inline V T ceil(V T x) { return -floor(-x); } \
    static inline V T trunc(V T x) { return T##bits(intbits(floor(abs(x))) | signbits(x)); }
#define ROUND_FLOATS(V) \
    ROUND_BY_ADDING(float16, V, (V float16)1024) \
    ROUND_BY_ADDING(float, V, (V float)(1 << 23)) \
    ROUND_BY_ADDING(double, V, (V double)(1ll << 52))

ROUND_FLOATS(uniform)
ROUND_FLOATS(varying)

#endif
