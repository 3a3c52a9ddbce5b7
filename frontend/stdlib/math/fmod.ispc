// provides: fmod
#include "real.isph"

// FUSED multiplies exactly by a whole number of this many bits.
#define QUOTIENT_BITS (HAS_FMA ? FRACTION_BITS : FRACTION_BITS / 2 - 1)

// Gives a modulo b, from their quotient. Rounding may have made that one too large.
GENERIC F __fmod_step(F a, F b, F quotient) {
    F r = FUSED(-trunc(quotient), b, a);
    return r + SELECT(r < 0, b, 0);
}

// Long division, by b times a power of two that keeps each quotient short.
OUT_OF_LINE F __fmod_far(F a, F b) {
    I high, low;
    __frexp<F, I, I>(b, low);
    a = SELECT((a < INF) & (b > 0), a, NAN);
    while (a >= b) {
        __frexp<F, I, I>(a, high);
        F divisor = __ldexp<F, I, I>(b, __ir<I>("smax", high - low - (QUOTIENT_BITS - 1), (I)0));
        a = __fmod_step<F, I>(a, divisor, a / divisor);
    }
    return a;
}

GENERIC F __fmod(F x, F y) {
    F a = ABS(x), b = ABS(y), quotient = a / b;
    F r = __fmod_step<F, I>(a, b, quotient);
    if (RARELY(BEYOND(quotient, POW2(QUOTIENT_BITS)) | (b == INF)))
        r = __fmod_far<F, I>(a, b);
    return OR_SIGN(r, x);
}

DEFINE_BINARY(fmod, __fmod)
