// provides: and or sign_extend any all none lanemask packmask
#include "overloads.isph"

#define LOGIC(V) \
    BINARY_OP(bool, V, and, "and") \
    BINARY_OP(bool, V, or, "or") \
    static inline V int sign_extend(V bool value) { return __ir<V int>("sext", value); }

LOGIC(uniform)
LOGIC(varying)

static inline uniform bool any(bool v) { return __ir<uniform bool>("any", v); }
static inline uniform bool all(bool v) { return __ir<uniform bool>("all", v); }
static inline uniform bool none(bool v) { return !any(v); }

static inline uniform uint64 lanemask() { return LANES_WHERE(true); }
static inline uniform uint64 packmask(bool value) { return LANES_WHERE(value); }
