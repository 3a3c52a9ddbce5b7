// provides: clamp
#include "overloads.isph"

#define CLAMP(T, V, lesser, greater) \
    static inline V T clamp(V T v, V T low, V T high) { return __ir<V T>(lesser, __ir<V T>(greater, v, low), high); }

BOTH(SIGNED, CLAMP, "smin", "smax")
BOTH(UNSIGNED, CLAMP, "umin", "umax")
BOTH(FLOATS, CLAMP, "fmin", "fmax")
