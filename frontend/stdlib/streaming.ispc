// provides: streaming_load streaming_load_uniform streaming_store
#include "overloads.isph"

// The varying forms move a whole gang, whatever the mask.
#define STREAMING(T, ...) \
    static inline T streaming_load(const uniform T a[]) { return __ir<varying T>("load lanewise streaming", a); } \
    static inline uniform T streaming_load_uniform(const uniform T a[]) { \
        return __ir<uniform T>("load streaming", a); \
    } \
    static inline void streaming_store(uniform T a[], T vals) { \
        __ir<void>("store lanewise whole streaming", a, vals); \
    } \
    static inline void streaming_store(uniform T a[], uniform T vals) { __ir<void>("store streaming", a, vals); }

NUMBERS(STREAMING, )
