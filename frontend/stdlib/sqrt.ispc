// provides: sqrt
#include "overloads.isph"

BOTH(FLOATS, UNARY_OP, sqrt, "sqrt")
