// provides: streaming_load streaming_load_uniform streaming_store
#include "overloads.isph"

// The varying forms move a whole gang, whatever the mask. Floats go as their
// bits, because the stores of single elements take only integers. No machine
// streams a single element in, and the hint on a float16 crashes LLVM 22.
#define STREAMING(T, Bits, as) \
    static inline T streaming_load(const uniform T a[]) { \
        return as(varying T, __ir<varying Bits>("load lanewise streaming", a)); \
    } \
    static inline uniform T streaming_load_uniform(const uniform T a[]) { return *a; } \
    static inline void streaming_store(uniform T a[], T vals) { \
        __ir<void>("store lanewise whole streaming", a, as(varying Bits, vals)); \
    } \
    static inline void streaming_store(uniform T a[], uniform T vals) { \
        __ir<void>("store streaming", a, as(uniform Bits, vals)); \
    }
#define STREAMING_INTEGER(T, ...) STREAMING(T, T, SAME_VALUE)
#define STREAMING_FLOAT(T, ...) STREAMING(T, BITS(T), SAME_BITS)

INTEGERS(STREAMING_INTEGER, )
FLOATS(STREAMING_FLOAT, )
