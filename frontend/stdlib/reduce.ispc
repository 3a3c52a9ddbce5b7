// provides: reduce_add reduce_min reduce_max
#include "overloads.isph"

#define REDUCE(T, name, op) \
    static inline uniform T name(T x) { return __ir<uniform T>(TEXT(reduce op), x); }
#define REDUCTIONS(T, sum, least, greatest) \
    REDUCE(T, reduce_add, sum) REDUCE(T, reduce_min, least) REDUCE(T, reduce_max, greatest)

SIGNED(REDUCTIONS, add, smin, smax)
UNSIGNED(REDUCTIONS, add, umin, umax)
FLOATS(REDUCTIONS, fadd, fmin, fmax)
