// provides: max
#include "overloads.isph"

BOTH(SIGNED, BINARY_OP, max, "smax")
BOTH(UNSIGNED, BINARY_OP, max, "umax")
BOTH(FLOATS, BINARY_OP, max, "fmax")
