// provides: prefetch_l1 prefetch_l2 prefetch_l3 prefetch_nt prefetchw_l1 prefetchw_l2 prefetchw_l3
#include "overloads.isph"

// The size of the data matters only to GPUs.
#define PREFETCH(name, op) \
    static inline void name(const void *uniform ptr, uniform int8 datasize = 4) { __ir<void>(op, ptr); } \
    static inline void name(const void *varying ptr, uniform int8 datasize = 4) { \
        EACH_ACTIVE(__ir<void>(op, LANE_ADDRESS(void, ptr, lane))) \
    }

PREFETCH(prefetch_nt, "prefetch 0")
PREFETCH(prefetch_l3, "prefetch 1")
PREFETCH(prefetch_l2, "prefetch 2")
PREFETCH(prefetch_l1, "prefetch 3")
PREFETCH(prefetchw_l3, "prefetch 5")
PREFETCH(prefetchw_l2, "prefetch 6")
PREFETCH(prefetchw_l1, "prefetch 7")
