// provides: min
#include "overloads.isph"

BOTH(SIGNED, BINARY_OP, min, "smin")
BOTH(UNSIGNED, BINARY_OP, min, "umin")
BOTH(FLOATS, BINARY_OP, min, "fmin")
