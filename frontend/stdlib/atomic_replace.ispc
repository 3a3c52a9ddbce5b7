// provides: __replace
#include "overloads.isph"

// __replace stores updated if the location still has the bits of *seen, in one
// atomic step, and reports whether it did. *seen becomes what the location held.
#define REPLACE(T, Bits, convert) \
    static inline uniform bool __replace(T *uniform ptr, T *uniform seen, T updated) { \
        uniform Bits expected = convert(uniform Bits, *seen); \
        uniform Bits found = __ir<uniform Bits>("cmpxchg", ptr, expected, convert(uniform Bits, updated)); \
        *seen = convert(T, found); \
        return found == expected; \
    }

REPLACE(uniform int32, int32, SAME_VALUE)
REPLACE(uniform uint32, uint32, SAME_VALUE)
REPLACE(uniform int64, int64, SAME_VALUE)
REPLACE(uniform uint64, uint64, SAME_VALUE)
REPLACE(uniform float, int32, SAME_BITS)
REPLACE(uniform double, int64, SAME_BITS)
REPLACE(void *uniform, int64, SAME_BITS)
