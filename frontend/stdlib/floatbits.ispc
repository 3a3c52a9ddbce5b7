// provides: intbits float16bits floatbits doublebits
#include "overloads.isph"

#define REINTERPRET(To, V, name, From) \
    static inline V To name(V From x) { return __ir<V To>("bitcast", x); }
#define TO_AND_FROM_BITS(T, V, Signed) \
    REINTERPRET(BITS(T), V, intbits, T) REINTERPRET(T, V, T##bits, BITS(T)) REINTERPRET(T, V, T##bits, Signed)
#define FLOAT_BITS(V) \
    TO_AND_FROM_BITS(float16, V, int16) TO_AND_FROM_BITS(float, V, int32) TO_AND_FROM_BITS(double, V, int64)

FLOAT_BITS(uniform)
FLOAT_BITS(varying)
