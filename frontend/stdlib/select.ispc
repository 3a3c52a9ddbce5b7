// provides: select
#include "overloads.isph"

#define SELECT(T, V, Condition) \
    static inline V T select(Condition bool cond, V T t, V T f) { return __ir<V T>("select", cond, t, f); }

BOTH(NUMBERS, SELECT, uniform)
NUMBERS(SELECT, varying, varying)
