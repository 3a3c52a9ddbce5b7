// provides: erf erfc
#include "real.isph"

// erf(a) = -expm1(log(erfc(a))), and that logarithm is nearly a polynomial.
GENERIC F __erf(F x) {
    F a = MIN(BY_TYPE(4, 6), ABS(x));
    F y = __expm1_bounded<F, I>(MAD(-a, __erf_series<F>(a), -a));
    return OR_SIGN(ABS(y), x);
}

// erfc(a) = exp(-a^2) / d, where d runs from 1 to about a sqrt(pi). Both are scaled
// by 2^64, so that only the division can underflow.
GENERIC F __erfc(F x) {
    F a = MIN(BY_TYPE(10.25, 27.375), ABS(x));
    F sum = MAD(a * a, -LOG2_E, ROUNDER + 64), n = sum - (ROUNDER + 64);
    F r = MAD(n, -SHORT_LN2_2, FUSED(-a, a, n * -SHORT_LN2_1));
    F e = __exp_near_zero<F, I>(r) * SCALE(1, sum);
    F big = a * 0x1p64;
    F d = big + big + MAD(big, __erfc_series<F>((a - 2.5) / (a + 2.5)), 0x1p64);
    return SELECT(TO_BITS(x) < 0, 2 - e / d, e / d);
}

DEFINE_UNARY(erf, __erf)
DEFINE_UNARY(erfc, __erfc)
