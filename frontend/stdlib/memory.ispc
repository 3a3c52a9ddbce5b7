// provides: memcpy memmove memset memcpy64 memmove64 memset64
#include "overloads.isph"

#define COPY(name, op, Count) \
    static inline void name(void *uniform dst, const void *uniform src, uniform Count count) { \
        __ir<void>(op, dst, src, (uniform int64)count); \
    } \
    static inline void name(void *varying dst, const void *varying src, Count count) { \
        EACH_ACTIVE(name(LANE_ADDRESS(void, dst, lane), LANE_ADDRESS(void, src, lane), LANE(Count, count, lane))) \
    }
#define FILL(name, Count) \
    static inline void name(void *uniform ptr, uniform int8 val, uniform Count count) { \
        __ir<void>("memset", ptr, val, (uniform int64)count); \
    } \
    static inline void name(void *varying ptr, int8 val, Count count) { \
        EACH_ACTIVE(name(LANE_ADDRESS(void, ptr, lane), LANE(int8, val, lane), LANE(Count, count, lane))) \
    }

COPY(memcpy, "memcopy", int32)
COPY(memcpy64, "memcopy", int64)
COPY(memmove, "memmove", int32)
COPY(memmove64, "memmove", int64)
FILL(memset, int32)
FILL(memset64, int64)
