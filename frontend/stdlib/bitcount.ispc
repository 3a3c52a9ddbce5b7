// provides: popcnt count_leading_zeros count_trailing_zeros
#include "overloads.isph"

#define POPCNT(T, V, ...) \
    static inline V int popcnt(V T v) { return (V int) __ir<V T>("popcnt", v); }

BOTH(LONG_INTEGERS, POPCNT, )
static inline uniform int popcnt(bool v) { return COUNT_WHERE(v); }

BOTH(LONG_INTEGERS, UNARY_OP, count_leading_zeros, "clz")
BOTH(LONG_INTEGERS, UNARY_OP, count_trailing_zeros, "ctz")
