// provides: shuffle rotate shift
#include "overloads.isph"

#define SHUFFLES(T, ...) \
    static inline T shuffle(T value, int permutation) { return __ir<varying T>("shuffle", value, permutation); } \
    static inline T shuffle(T value0, T value1, int permutation) { \
        return __ir<varying T>("shuffle2", value0, value1, permutation); \
    } \
    static inline T rotate(T value, uniform int offset) { return shuffle(value, programIndex + offset); } \
    static inline T shift(T value, uniform int offset) { \
        return CHOOSE(varying T, (uint32)(programIndex + offset) < (uint32)programCount, rotate(value, offset), 0); \
    }

NUMBERS(SHUFFLES, )
