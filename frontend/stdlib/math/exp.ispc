// provides: exp __exp __exp_reduce __exp_near_zero __scale_far
#include "real.isph"

// Gives x - n ln(2), for a whole n that is at most twice the largest exponent.
GENERIC F __exp_reduce(F x, F n) { return MAD(n, -SHORT_LN2_2, MAD(n, -SHORT_LN2_1, x)); }

// Gives exp(r) for |r| <= ln(2)/2.
GENERIC F __exp_near_zero(F r) { return MAD(MAD(__expm1_series<F>(r), r, 1), r, 1); }

// Gives y 2^n for y near 1 and any whole n, in two steps so that only the last
// rounds. Where n alone settles the result, y may be anything.
GENERIC F __scale_far(F y, F n) {
    F half = MAD(n, 0.5, ROUNDER);
    F rest = n - (half - ROUNDER) + ROUNDER;
    y = y * SCALE(1, half) * SCALE(1, rest);
    y = SELECT(n > 2 * BIAS - 4, INF, y);
    return SELECT(n < 4 - 2 * BIAS, 0, y);
}

// exp(x) = 2^n exp(x - n ln(2)).
GENERIC F __exp(F x) {
    if (HAS_EXPONENT_OPS)
        x = MIN(BY_TYPE(90, 710), MAX(BY_TYPE(-110, -750), x));
    F sum = MAD(x, LOG2_E, ROUNDER), n = sum - ROUNDER;
    F p = __exp_near_zero<F, I>(__exp_reduce<F, I>(x, n));
    F y = SCALE(p, sum);
    if (HAS_EXPONENT_OPS)
        y = __ir<F>("native scalef", p, n);
    else if (RARELY(BEYOND(x, BY_TYPE(87, 708))))
        y = __scale_far<F, I>(p, n);
    return y;
}

DEFINE_UNARY(exp, __exp)
