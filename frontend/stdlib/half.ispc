// provides: half_to_float float_to_half half_to_float_fast float_to_half_fast
#include "overloads.isph"

#ifdef __SPMDC_HAS_HALF

#define HALF_PAIR(V, widen, narrow) \
    static inline V float widen(V uint16 h) { return (V float) __ir<V float16>("bitcast", h); } \
    static inline V int16 narrow(V float f) { return __ir<V int16>("bitcast", (V float16)f); }
#define HALF_CONVERSIONS(V) \
    HALF_PAIR(V, half_to_float, float_to_half) HALF_PAIR(V, half_to_float_fast, float_to_half_fast)

#else

// A half's exponent and fraction sit 13 bits below a float's, and its bias is 112 less.
#define REBIAS (112 << 23)
#define HALF_INFINITY 0x7c00
#define LEAST_NORMAL_HALF 0x0400
#define FLOAT_INFINITY 0x7f800000

// Going down, a normal number rounds to even by carrying out of the dropped
// bits. A subnormal one is rounded by adding 0.5, whose last bit is worth 2^-24.
#define HALF_CONVERSIONS(V) \
    static inline V float signed_like(V int magnitude, V uint16 h) { \
        return floatbits(magnitude | ((V int)h & 0x8000) << 16); \
    } \
    static inline V float half_to_float_fast(V uint16 h) { \
        V int magnitude = (V int)h & 0x7fff; \
        return signed_like(CHOOSE(V int, magnitude == 0, 0, (magnitude << 13) + REBIAS), h); \
    } \
    static inline V float half_to_float(V uint16 h) { \
        V int magnitude = (V int)h & 0x7fff; \
        V int normal = (magnitude << 13) + REBIAS + CHOOSE(V int, magnitude >= HALF_INFINITY, REBIAS, 0); \
        V int subnormal = (V int)intbits((V float)magnitude * 0x1p-24f); \
        return signed_like(CHOOSE(V int, magnitude < LEAST_NORMAL_HALF, subnormal, normal), h); \
    } \
    static inline V int16 signed_like(V int magnitude, V float f) { \
        return (V int16)(magnitude | (V int)(signbits(f) >> 16)); \
    } \
    static inline V int nearest_normal_half(V int magnitude) { \
        return (magnitude - REBIAS + 0xfff + (magnitude >> 13 & 1)) >> 13; \
    } \
    static inline V int16 float_to_half_fast(V float f) { \
        return signed_like(clamp(nearest_normal_half((V int)intbits(abs(f))), 0, HALF_INFINITY), f); \
    } \
    static inline V int16 float_to_half(V float f) { \
        V int magnitude = (V int)intbits(abs(f)); \
        V int normal = min(nearest_normal_half(magnitude), HALF_INFINITY); \
        V int subnormal = (V int)(intbits(abs(f) + 0.5f) - intbits(0.5f)); \
        V int number = CHOOSE(V int, magnitude < REBIAS + (LEAST_NORMAL_HALF << 13), subnormal, normal); \
        return signed_like(CHOOSE(V int, magnitude > FLOAT_INFINITY, 0x7e00 | (magnitude >> 13 & 0x3ff), number), f); \
    }

#endif

HALF_CONVERSIONS(uniform)
HALF_CONVERSIONS(varying)
