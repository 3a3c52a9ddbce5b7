// provides: isnan isinf isfinite signbits
#include "overloads.isph"

#define CLASSIFY(T, V, infinity, sign) \
    static inline V bool isnan(V T v) { return v != v; } \
    static inline V bool isinf(V T v) { return __ir<V T>("fabs", v) == __ir<V T>("bitcast", (V BITS(T))infinity); } \
    static inline V bool isfinite(V T v) { return __ir<V T>("fabs", v) < __ir<V T>("bitcast", (V BITS(T))infinity); } \
    static inline V BITS(T) signbits(V T x) { return __ir<V BITS(T)>("bitcast", x) & (V BITS(T))sign; }
#define CLASSIFY_FLOATS(V) \
    CLASSIFY(float16, V, 0x7c00, 0x8000) \
    CLASSIFY(float, V, 0x7f800000, 0x80000000) \
    CLASSIFY(double, V, 0x7ff0000000000000ull, 0x8000000000000000ull)

CLASSIFY_FLOATS(uniform)
CLASSIFY_FLOATS(varying)
