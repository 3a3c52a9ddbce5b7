// provides: expm1 __expm1_near_zero __expm1_bounded
#include "real.isph"

// Gives expm1(r) for |r| <= ln(2)/2.
GENERIC F __expm1_near_zero(F r) { return MAD(r * r, __expm1_series<F>(r), r); }

// Gives expm1(x) for moderate x. One piece of ln(2) reduces it, so the error grows
// with |x|: this is for callers whose result flattens out faster than that.
GENERIC F __expm1_bounded(F x) {
    F sum = MAD(x, LOG2_E, ROUNDER), scale = SCALE(1, sum);
    F p = __expm1_near_zero<F, I>(MAD(sum - ROUNDER, -LN2, x));
    return MAD(scale, p, scale - 1);
}

// expm1(x) = 2^n expm1(x - n ln(2)) + (2^n - 1).
GENERIC F __expm1(F x) {
    F sum = MAD(x, LOG2_E, ROUNDER), n = sum - ROUNDER, scale = SCALE(1, sum);
    F p = __expm1_near_zero<F, I>(__exp_reduce<F, I>(x, n));
    F y = MAD(scale, p, scale - 1);
    if (RARELY(BEYOND(x, BY_TYPE(87, 708))))
        y = __scale_far<F, I>(1 + p, n) - 1;
    return OR_SIGN(y, x); // for -0
}

DEFINE_UNARY(expm1, __expm1)
