// provides: fmod
#include "real.isph"

// FUSED multiplies exactly by a whole number of this many bits.
#define QUOTIENT_BITS (HAS_FMA ? FRACTION_BITS : FRACTION_BITS / 2 - 1)

// Rounding may make the quotient one too large, and so the remainder negative.
#define REMAINDER(a, b) FUSED(-trunc(a / b), b, a)
#define POSITIVE(r, b) (r + SELECT(r < 0, b, 0))

// Long division, by b times a power of two that keeps each quotient short.
OUT_OF_LINE F __fmod_far(F a, F b) {
    I high, low;
    __frexp<F, I, I>(b, low);
    a = SELECT((a < INF) & (b > 0), a, NAN);
    while (a >= b) {
        __frexp<F, I, I>(a, high);
        F divisor = __ldexp<F, I, I>(b, __ir<I>("smax", high - low - (QUOTIENT_BITS - 1), (I)0));
        a = REMAINDER(a, divisor);
        a = POSITIVE(a, divisor);
    }
    return a;
}

// A remainder smaller than b is representable, so a true fused multiply-add has
// got it exactly, however long the quotient.
GENERIC F __fmod(F x, F y) {
    F a = ABS(x), b = ABS(y), r = REMAINDER(a, b);
    F modulus = POSITIVE(r, b);
    if (RARELY(!(ABS(r) < b) | (!HAS_FMA & (a / b > POW2(QUOTIENT_BITS)))))
        modulus = __fmod_far<F, I>(a, b);
    return OR_SIGN(modulus, x);
}

DEFINE_BINARY(fmod, __fmod)
