// provides: atomic_add_local atomic_add_global atomic_subtract_local atomic_subtract_global
#include "atomic.isph"

LONG_INTEGERS(INTEGER_ATOMIC, atomic_add, add, add, add, 0)
LONG_INTEGERS(INTEGER_ATOMIC, atomic_subtract, sub, sub, add, 0)
LONG_FLOATS(FLOAT_ATOMIC, atomic_add, fadd)
LONG_FLOATS(FLOAT_ATOMIC, atomic_subtract, fsub)
