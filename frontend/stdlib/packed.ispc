// provides: packed_load_active packed_store_active packed_store_active2
#include "overloads.isph"

#define PACKED(T, ...) \
    static inline uniform int packed_load_active(const uniform T *uniform base, varying T *uniform val) { \
        *val = __ir<varying T>("packload", base); \
        return COUNT_WHERE(true); \
    } \
    static inline uniform int packed_store_active(uniform T *uniform base, T val) { \
        __ir<void>("packstore", base, val); \
        return COUNT_WHERE(true); \
    } \
    static inline uniform int packed_store_active(bool active, uniform T *uniform base, T val) { \
        if (active) \
            __ir<void>("packstore", base, val); \
        return COUNT_WHERE(active); \
    } \
    static inline uniform int packed_store_active2(uniform T *uniform base, T val) { \
        return packed_store_active(base, val); \
    }

NUMBERS(PACKED, )
