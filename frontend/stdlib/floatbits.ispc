// provides: intbits float16bits floatbits doublebits
#include "overloads.isph"

#define REINTERPRET(V, name, To, From) \
    static inline V To name(V From x) { return __ir<V To>("bitcast", x); }
#define FLOAT_BITS(T, V, ...) REINTERPRET(V, intbits, BITS(T), T) REINTERPRET(V, T##bits, T, BITS(T))
#define FROM_SIGNED(V) \
    REINTERPRET(V, float16bits, float16, int16) REINTERPRET(V, floatbits, float, int32)

BOTH(FLOATS, FLOAT_BITS, )
FROM_SIGNED(uniform)
FROM_SIGNED(varying)
