// provides: rdrand
#include "overloads.isph"

static inline uniform bool draw_entropy(uniform uint64 *uniform bits) {
#ifdef __SPMDC_HAS_RDRAND
    return __ir<uniform int32>("call spmdc.rdrand", bits) != 0;
#else
    return false;
#endif
}

#define RDRAND(T, value) \
    static inline uniform bool rdrand(uniform T *uniform ptr) { \
        uniform uint64 bits; \
        uniform bool drawn = draw_entropy(&bits); \
        if (drawn) \
            *ptr = value; \
        return drawn; \
    } \
    static inline bool rdrand(uniform T *varying ptr) { \
        bool drawn = false; \
        EACH_ACTIVE(drawn = __ir<varying bool>("insert", drawn, lane, rdrand(LANE_ADDRESS(uniform T, ptr, lane)))) \
        return drawn; \
    } \
    static inline bool rdrand(varying T *uniform ptr) { return rdrand((uniform T *uniform)ptr + programIndex); }

RDRAND(int16, (uniform int16)bits)
RDRAND(int32, (uniform int32)bits)
RDRAND(int64, (uniform int64)bits)
RDRAND(float, (uniform float)(uniform int32)(bits >> 40) * 0x1p-24f)
