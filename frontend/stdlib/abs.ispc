// provides: abs
#include "overloads.isph"

BOTH(SIGNED, UNARY_OP, abs, "abs")
BOTH(FLOATS, UNARY_OP, abs, "fabs")
