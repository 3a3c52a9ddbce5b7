// provides: cbrt
#include "real.isph"

// Gives the cube root of a positive normal a. The bits of a number are close to
// its logarithm, so a third of them gives a guess y at a^(-1/3), within 4%. Then
// cbrt(a) = a y^2 (a y^3)^(-2/3), and the last factor is near 1.
GENERIC F __cbrt_normal(F a) {
    I third = SHR(TO_BITS(a), WIDTH / 2) * SHR(SHR(-1, 1) / 3 * 2 + 1, WIDTH / 2);
    F y = FROM_BITS(TO_BITS(BY_TYPE(0x1.434p42, 0x1.ee9p340d)) - third);
    if (!IS_FLOAT) {
        F residual = MAD(-(a * y), y * y, 1);
        y = MAD(y * residual, __cbrt_guess_series<F>(residual), y);
    }
    F root = a * y * y, residual = MAD(-root, y, 1);
    return MAD(root * residual, __cbrt_series<F>(residual), root);
}

GENERIC F __cbrt(F x) {
    F a = ABS(x), y = __cbrt_normal<F, I>(a);
    if (RARELY(UNUSUAL(a))) {
        y = __cbrt_normal<F, I>(a * 0x1p54) * 0x1p-18;
        y = SELECT((a > 0) & (a < INF), y, a);
    }
    return OR_SIGN(y, x);
}

DEFINE_UNARY(cbrt, __cbrt)
