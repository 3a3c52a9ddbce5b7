// provides: reduce_equal
#include "overloads.isph"

template <typename T> static inline uniform T first_active(T v) {
    return LANE(T, v, __ir<uniform uint64>("ctz", LANES_WHERE(true)));
}

#define REDUCE_EQUAL(T, ...) \
    static inline uniform bool reduce_equal(T v) { return all(v == first_active(v)); } \
    static inline uniform bool reduce_equal(T v, uniform T *uniform sameval) { \
        uniform bool same = reduce_equal(v); \
        if (same) \
            *sameval = first_active(v); \
        return same; \
    }

NUMBERS(REDUCE_EQUAL, )
