// provides: extract insert broadcast
#include "overloads.isph"

#define ONE_LANE(T, ...) \
    static inline uniform T extract(T x, uniform int i) { return LANE(T, x, i); } \
    static inline T insert(T x, uniform int i, uniform T v) { return __ir<varying T>("insert", x, i, v); }
#define BROADCAST(T, ...) \
    static inline T broadcast(T value, uniform int index) { return LANE(T, value, index); }

ONE_LANE(bool, )
NUMBERS(ONE_LANE, )
NUMBERS(BROADCAST, )
