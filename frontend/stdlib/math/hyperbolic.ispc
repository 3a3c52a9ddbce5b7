// provides: sinh cosh tanh
#include "real.isph"

// Up to here, exp(x)/2 and exp(-x)/2 are both normal.
#define LIMIT BY_TYPE(86, 707)

// Gives exp(|x|)/2, which is finite a little further than exp is.
OUT_OF_LINE F __cosh_far(F x) {
    F a = ABS(x), n = MAD(a, LOG2_E, ROUNDER) - ROUNDER;
    return __scale_far<F, I>(__exp_near_zero<F, I>(__exp_reduce<F, I>(a, n)), n - 1);
}

// sinh(n ln(2) + r) = sinh(n ln(2)) cosh(r) + cosh(n ln(2)) sinh(r).
GENERIC F __sinh(F x) {
    F sum = MAD(x, LOG2_E, ROUNDER);
    F r = __exp_reduce<F, I>(x, sum - ROUNDER), z = r * r;
    F up = SCALE(0.5, sum), down = FROM_BITS(TO_BITS(0.5) - EXPONENT_OF(sum));
    F sinh_n = up - down, sinh_r = MAD(r * z, __sinh_series<F>(z), r);
    F y = sinh_n + MAD(up + down, sinh_r, sinh_n * z * __cosh_series<F>(z));
    if (RARELY(BEYOND(x, LIMIT)))
        y = __cosh_far<F, I>(x);
    return OR_SIGN(y, x);
}

// cosh(x) = e + 1/(4e), where e = exp(|x|)/2.
GENERIC F __cosh(F x) {
    F a = ABS(x), sum = MAD(a, LOG2_E, ROUNDER - 1);
    F p = __exp_near_zero<F, I>(__exp_reduce<F, I>(a, sum - (ROUNDER - 1)));
    F e = SCALE(p, sum), y = e + 0.25 / e;
    if (RARELY(BEYOND(x, LIMIT)))
        y = __cosh_far<F, I>(x);
    return y;
}

// tanh(x) = e / (e + 2), where e = expm1(2x). It rounds to 1 well before x = 20.
GENERIC F __tanh(F x) {
    F a = MIN(20, ABS(x));
    F e = __expm1_bounded<F, I>(a + a);
    return OR_SIGN(e / (e + 2), x);
}

DEFINE_UNARY(sinh, __sinh)
DEFINE_UNARY(cosh, __cosh)
DEFINE_UNARY(tanh, __tanh)
