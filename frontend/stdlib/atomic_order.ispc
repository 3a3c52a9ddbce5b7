// provides: atomic_min_local atomic_min_global atomic_max_local atomic_max_global
#include "atomic.isph"

LONG_SIGNED(INTEGER_ATOMIC, atomic_min, smin, min, smin, old)
LONG_SIGNED(INTEGER_ATOMIC, atomic_max, smax, max, smax, old)
LONG_UNSIGNED(INTEGER_ATOMIC, atomic_min, umin, umin, umin, old)
LONG_UNSIGNED(INTEGER_ATOMIC, atomic_max, umax, umax, umax, old)
LONG_FLOATS(FLOAT_ATOMIC, atomic_min, fmin)
LONG_FLOATS(FLOAT_ATOMIC, atomic_max, fmax)
