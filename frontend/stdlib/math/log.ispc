// provides: log log1p __log_exponent __log_significand __log_split_any
#include "real.isph"

// A positive normal x is 2^k m, with m between sqrt(1/2) and sqrt(2).
// This is k, in the place of the exponent field.
#define FIELD(x) ((TO_BITS(x) - TO_BITS(SQRT_HALF)) & ~FRACTION_MASK)

// Gives k, or a number beyond BIAS - 2 if x is not positive and normal. Few targets
// convert 64-bit integers, so double goes by way of ROUNDER.
GENERIC F __log_exponent(F x) {
    if (IS_FLOAT)
        return (F)((TO_BITS(x) - TO_BITS(SQRT_HALF)) >> FRACTION_BITS);
    else
        return FROM_BITS(SHR(TO_BITS(x) + (TO_BITS(1) - TO_BITS(SQRT_HALF)), FRACTION_BITS) | TO_BITS(ROUNDER)) - (ROUNDER + BIAS);
}

// Gives m.
GENERIC F __log_significand(F x) { return FROM_BITS(TO_BITS(x) - FIELD(x)); }

// Gives k and m for any x. Where log(x) is an infinity, so is k; where it is a NaN,
// so is k or m.
GENERIC void __log_split_any(F x, F &k, F &m) {
    if (HAS_EXPONENT_OPS) {
        F whole = __ir<F>("native getmant", x);
        k = __ir<F>("native getexp", x);
        k = SELECT(whole >= 2 * SQRT_HALF, k + 1, k);
        m = SELECT(whole >= 2 * SQRT_HALF, whole * 0.5, whole);
    } else {
        F normal = SELECT(x < MIN_NORMAL, x * POW2(FRACTION_BITS), x);
        m = __log_significand<F, I>(normal);
        k = __log_exponent<F, I>(normal) - SELECT(x < MIN_NORMAL, FRACTION_BITS, 0);
        k = SELECT(x < INF, k, x);
        k = SELECT(x <= 0, SELECT(x == 0, -INF, NAN), k);
    }
}

// Gives k ln(2) + log(1 + f), given s = f / (2 + f). log(1 + f) is 2 atanh(s), and
// 2s = f - s f keeps the rounding of s out of the leading term.
GENERIC F __log_join(F k, F f, F s) {
    F z = s * s, slope = MAD(z, __log_series<F>(z), -f);
    if (IS_FLOAT && HAS_FMA)
        return MAD(k, LN2, MAD(s, slope, f));
    else
        return MAD(k, SHORT_LN2_1, f + MAD(s, slope, k * SHORT_LN2_2));
}

GENERIC F __log(F x) {
    F k = __log_exponent<F, I>(x), m = __log_significand<F, I>(x);
    if (RARELY(HAS_EXPONENT_OPS | BEYOND(k, BIAS - 2)))
        __log_split_any<F, I>(x, k, m);
    return __log_join<F, I>(k, m - 1, (m - 1) / (m + 1));
}

// The rounded sum 1 + x only chooses k; f = 2^-k x + (2^-k - 1) comes from x itself.
GENERIC F __log1p(F x) {
    F sum = 1 + x, scale = FROM_BITS(TO_BITS(1) - FIELD(sum));
    F k = __log_exponent<F, I>(sum), f = MAD(scale, x, scale - 1);
    if (RARELY(BEYOND(k, BIAS - 2))) {
        __log_split_any<F, I>(sum, k, f);
        f -= 1;
    }
    F y = __log_join<F, I>(k, f, f / (f + 2));
    return OR_SIGN(y, x); // for -0
}

DEFINE_UNARY(log, __log)
DEFINE_UNARY(log1p, __log1p)
