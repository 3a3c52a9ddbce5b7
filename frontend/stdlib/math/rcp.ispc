// provides: rcp rcp_fast rsqrt rsqrt_fast
//
// Where the target estimates these for float, one Newton step refines the
// estimate. Everything else divides.
#include "real.isph"

#ifdef __SPMDC_HAS_RCPEST_F32
#define ESTIMATED IS_FLOAT
#else
#define ESTIMATED false
#endif

GENERIC F __rcp_fast(F x) {
    if (ESTIMATED)
        return __ir<F>("native rcpest", x);
    else
        return 1 / x;
}

GENERIC F __rsqrt_fast(F x) {
    if (ESTIMATED)
        return __ir<F>("native rsqrtest", x);
    else
        return 1 / SQRT(x);
}

// An estimate of 0 or infinity is final, but makes the step's factor a NaN or
// -infinity. MAX puts a harmless number in its place.
GENERIC F __rcp(F x) {
    F y = __rcp_fast<F, I>(x);
    if (ESTIMATED)
        y *= MAX(MAD(-x, y, 2), 0.5);
    return y;
}

GENERIC F __rsqrt(F x) {
    F y = __rsqrt_fast<F, I>(x);
    if (ESTIMATED)
        y = 0.5 * y * MAX(MAD(-(x * y), y, 3), 1);
    return y;
}

BOTH(FLOATS, REAL_UNARY, rcp, __rcp)
BOTH(FLOATS, REAL_UNARY, rsqrt, __rsqrt)
BOTH(LONG_FLOATS, REAL_UNARY, rcp_fast, __rcp_fast)
BOTH(LONG_FLOATS, REAL_UNARY, rsqrt_fast, __rsqrt_fast)
