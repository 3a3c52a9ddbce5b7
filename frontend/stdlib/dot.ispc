// provides: dot4add_u8i8packed dot4add_u8u8packed dot4add_i8i8packed
// provides: dot4add_u8i8packed_sat dot4add_u8u8packed_sat dot4add_i8i8packed_sat
// provides: dot2add_u16i16packed dot2add_u16u16packed dot2add_i16i16packed
// provides: dot2add_u16i16packed_sat dot2add_u16u16packed_sat dot2add_i16i16packed_sat
#include "overloads.isph"

// The saturating forms clamp once, as if the whole sum had been exact.
#define SIGNED_SUM(a, b) __ir<varying int32>("saddsat", a, b)
#define UNSIGNED_SUM(a, b) __ir<varying uint32>("uaddsat", a, b)
#define NATIVE_DOT(T, name, acc, a, b) __ir<varying T>(TEXT(native name), acc, a, b)

// Flipping these bits turns signed bytes into unsigned ones 128 higher, and back.
// Read as signed bytes they are -128, and as unsigned ones 128.
#define BYTE_SIGNS 0x80808080u
#define EVEN_BYTES 0x00ff00ffu
#define ODD_BYTES 0xff00ff00u

static inline int32 low_half(uint32 x) { return (int32)(x << 16) >> 16; }
static inline int32 high_half(uint32 x) { return (int32)x >> 16; }

// The sum of the two products of signed halves, wrapping.
static inline int32 pair_products(uint32 a, uint32 b) {
#ifdef __SPMDC_HAS_MULPAIRS_I32
    return __ir<varying int32>("native mulpairs", a, b);
#else
    return low_half(a) * low_half(b) + high_half(a) * high_half(b);
#endif
}

static inline int32 dot4add_u8i8packed(uint32 a, uint32 b, int32 acc) {
#if defined(__SPMDC_HAS_DOT4US_I32)
    return NATIVE_DOT(int32, dot4us, acc, a, b);
#elif defined(__SPMDC_HAS_DOT4SS_I32)
    int32 excess = NATIVE_DOT(int32, dot4ss, (varying int32)0, (varying uint32)BYTE_SIGNS, b);
    return NATIVE_DOT(int32, dot4ss, acc, a ^ BYTE_SIGNS, b) - excess;
#else
    // A byte of b keeps its sign at the top of a half, where it counts 256 times.
    int32 even = pair_products(a & EVEN_BYTES, (b << 8) & ODD_BYTES);
    int32 odd = pair_products((a >> 8) & EVEN_BYTES, b & ODD_BYTES);
    return acc + ((even + odd) >> 8);
#endif
}

static inline uint32 dot4add_u8u8packed(uint32 a, uint32 b, uint32 acc) {
#if defined(__SPMDC_HAS_DOT4UU_I32)
    return NATIVE_DOT(uint32, dot4uu, acc, a, b);
#elif defined(__SPMDC_HAS_DOT4US_I32)
    return dot4add_u8i8packed(a, b ^ BYTE_SIGNS, (int32)acc) - dot4add_u8i8packed(a, BYTE_SIGNS, 0);
#else
    int32 even = pair_products(a & EVEN_BYTES, b & EVEN_BYTES);
    int32 odd = pair_products((a >> 8) & EVEN_BYTES, (b >> 8) & EVEN_BYTES);
    return acc + (uint32)(even + odd);
#endif
}

static inline int32 dot4add_i8i8packed(uint32 a, uint32 b, int32 acc) {
#ifdef __SPMDC_HAS_DOT4SS_I32
    return NATIVE_DOT(int32, dot4ss, acc, a, b);
#else
    return dot4add_u8i8packed(a ^ BYTE_SIGNS, b, acc) - dot4add_u8i8packed(BYTE_SIGNS, b, 0);
#endif
}

static inline int32 dot4add_u8i8packed_sat(uint32 a, uint32 b, int32 acc) {
#ifdef __SPMDC_HAS_DOT4USSAT_I32
    return NATIVE_DOT(int32, dot4ussat, acc, a, b);
#else
    return SIGNED_SUM(acc, dot4add_u8i8packed(a, b, 0));
#endif
}

static inline uint32 dot4add_u8u8packed_sat(uint32 a, uint32 b, uint32 acc) {
    return UNSIGNED_SUM(acc, dot4add_u8u8packed(a, b, 0u));
}

static inline int32 dot4add_i8i8packed_sat(uint32 a, uint32 b, int32 acc) {
    return SIGNED_SUM(acc, dot4add_i8i8packed(a, b, 0));
}

static inline int32 dot2add_i16i16packed(uint32 a, uint32 b, int32 acc) {
#ifdef __SPMDC_HAS_DOT2SS_I32
    return NATIVE_DOT(int32, dot2ss, acc, a, b);
#else
    return acc + pair_products(a, b);
#endif
}

static inline int32 dot2add_i16i16packed_sat(uint32 a, uint32 b, int32 acc) {
#ifdef __SPMDC_HAS_DOT2SSSAT_I32
    return NATIVE_DOT(int32, dot2sssat, acc, a, b);
#else
    // The products can add up to 2^31, which fits only when negated.
    return __ir<varying int32>("ssubsat", acc, -pair_products(a, b));
#endif
}

#define LOW_MIXED(a, b) ((int32)(a & 0xffffu) * low_half(b))
#define HIGH_MIXED(a, b) ((int32)(a >> 16) * high_half(b))
#define LOW_UNSIGNED(a, b) ((a & 0xffffu) * (b & 0xffffu))
#define HIGH_UNSIGNED(a, b) ((a >> 16) * (b >> 16))

static inline int32 dot2add_u16i16packed(uint32 a, uint32 b, int32 acc) {
    return acc + LOW_MIXED(a, b) + HIGH_MIXED(a, b);
}

// Products of unlike sign add exactly, and those of like sign can saturate in turn.
static inline int32 dot2add_u16i16packed_sat(uint32 a, uint32 b, int32 acc) {
    int32 low = LOW_MIXED(a, b), high = HIGH_MIXED(a, b);
    int32 opposed = high & ((low ^ high) >> 31);
    return SIGNED_SUM(SIGNED_SUM(acc, low + opposed), high - opposed);
}

static inline uint32 dot2add_u16u16packed(uint32 a, uint32 b, uint32 acc) {
    return acc + LOW_UNSIGNED(a, b) + HIGH_UNSIGNED(a, b);
}

static inline uint32 dot2add_u16u16packed_sat(uint32 a, uint32 b, uint32 acc) {
    return UNSIGNED_SUM(UNSIGNED_SUM(acc, LOW_UNSIGNED(a, b)), HIGH_UNSIGNED(a, b));
}
