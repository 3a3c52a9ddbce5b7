// provides: intbits float16bits floatbits doublebits
#include "overloads.isph"

#define REINTERPRET(To, V, name, From) \
    static inline V To name(V From x) { return __ir<V To>("bitcast", x); }
#define TO_AND_FROM_BITS(T, V, ...) REINTERPRET(BITS(T), V, intbits, T) REINTERPRET(T, V, T##bits, BITS(T))
#define FROM_SIGNED_BITS(V) REINTERPRET(float16, V, float16bits, int16) REINTERPRET(float, V, floatbits, int32)

BOTH(FLOATS, TO_AND_FROM_BITS, )
FROM_SIGNED_BITS(uniform)
FROM_SIGNED_BITS(varying)
