// provides: atomic_and_local atomic_and_global atomic_or_local atomic_or_global atomic_xor_local atomic_xor_global
#include "atomic.isph"

LONG_INTEGERS(INTEGER_ATOMIC, atomic_and, and, and, and, -1)
LONG_INTEGERS(INTEGER_ATOMIC, atomic_or, or, or, or, 0)
LONG_INTEGERS(INTEGER_ATOMIC, atomic_xor, xor, xor, xor, 0)
