// provides: pow
//
// pow(x, y) = 2^(y log2(x)). An error in the logarithm is multiplied by y, so it
// is kept as a head and a tail.
#include "real.isph"

// The tail of the quick logarithm is good enough for exponents up to this.
#define QUICK_EXPONENT 64

// Gives f - s (2 + f): what the rounded quotient s left over.
#define REMAINDER(f, s) FUSED(-s, f, MAD(s, -2, f))

// Gives 2^r for |r| <= 1/2, or as much more as QUICK_EXPONENT times a tail adds.
GENERIC F __exp2_near_zero(F r) { return MAD(__exp2_series<F>(r), r, 1); }

// Gives |x|^y for any x and any y but 0. The first two terms of atanh(s), s and
// s^3/3, are both carried in two words.
GENERIC F __pow_magnitude(F x, F y) {
    F k, m;
    __log_split_any<F, I>(ABS(x), k, m);
    F f = m - 1, s = f / (m + 1), z = s * s, cube = s * z, third = cube * THIRD;
    F cube_error = MAD(s, FUSED(s, s, -z), FUSED(s, z, -cube));
    F third_error = (MAD(third, -2, cube) - third + cube_error) * THIRD;
    F high = s + third;
    F low = s - high + third + third_error + REMAINDER(f, s) / MAD(s, 2, 2);
    low = MAD(cube * z, __atanh_tail_series<F>(z), low);

    F head = MAD(high, TWO_LOG2_E_1, k);
    F tail = MAD(low, 2 * LOG2_E, MAD(high, TWO_LOG2_E_2, FUSED(high, TWO_LOG2_E_1, k - head)));
    F n = MAD(y, head + tail, ROUNDER) - ROUNDER;
    F r = MAD(y, tail, FUSED(y, head, -n));
    return __scale_far<F, I>(__exp2_near_zero<F, I>(r), SELECT(ABS(k) < INF, n, y * k));
}

// Gives pow(x, y) for any arguments.
OUT_OF_LINE F __pow_far(F x, F y) {
    F p = __pow_magnitude<F, I>(x, y);
    p = SELECT((ABS(x) == 1) & (y == y), 1, p);
    F whole = trunc(y), half = whole * 0.5;
    p = SELECT((whole == y) & (trunc(half) != half), OR_SIGN(p, x), p);
    p = SELECT((whole != y) & (x < 0) & (x > -INF), NAN, p);
    return SELECT((x == 1) | (y == 0), 1, p);
}

GENERIC F __pow_general(F x, F y) {
    F k = __log_exponent<F, I>(x), m = __log_significand<F, I>(x);
    F f = m - 1, s = f / (m + 1), z = s * s;
    F head, tail = 0;
    if (IS_FAST) {
        head = MAD(s, MAD(z, __log2_series<F>(z), 2 * LOG2_E), k);
    } else {
        // The remainder counts for log2(e) / (1 + s) times itself.
        head = MAD(s, TWO_LOG2_E_1, k);
        tail = MAD(REMAINDER(f, s), MAD(z - s, LOG2_E, LOG2_E), FUSED(s, TWO_LOG2_E_1, k - head));
        tail = MAD(s, MAD(z, __log2_series<F>(z), TWO_LOG2_E_2), tail);
    }
    F sum = MAD(y, head, ROUNDER), n = sum - ROUNDER;
    F r = FUSED(y, head, -n);
    F p = __exp2_near_zero<F, I>(IS_FAST ? r : MAD(y, tail, r));
    p = SCALE(p, sum);
    F reach = MAX(MAX(ABS(k), ABS(y) * ((F)(BIAS - 2) / QUICK_EXPONENT)), ABS(n));
    if (RARELY(!(reach <= BIAS - 2))) {
        // Shading raises zeros and small numbers to large powers: spare it the call.
        p = 0;
        if (!(((TO_BITS(x) == 0) & (y > 0)) | (!UNUSUAL(x) & (n < -1.25 * BIAS))))
            p = __pow_far<F, I>(x, y);
    }
    return p;
}

// Gives x^y for the exponents that a few multiplications or a square root reach.
GENERIC F __pow_simple(F x, F y) {
    F square = x * x;
    if (y == 2)
        return square;
    if (y == 3)
        return square * x;
    if (y == 4)
        return square * square;
    if (y == 5)
        return square * square * x;
    if (y == 1)
        return x;
    if (y == -1)
        return 1 / x;
    F base = SELECT(x == -INF, INF, x + 0); // unlike sqrt, pow ignores these two signs
    if (y == 0.5)
        return SQRT(base);
    if (y == 1.5)
        return base * SQRT(base);
    return 1 / SQRT(base);
}

// The choice of method depends on the value of y alone, so the result is the same
// whether the tests fold away, become scalar branches, or are made in each lane.
GENERIC F __pow(F x, F y) {
    I simple = 0;
    if (RARELY((TO_BITS(y) & SHR(FRACTION_MASK, 2)) == 0))
        simple = (I)((y == 2) | (y == 3) | (y == 4) | (y == 5) | (ABS(y) == 1) | (ABS(y) == 0.5) | (y == 1.5));
    F p;
    if (RARELY(simple != 0))
        p = __pow_simple<F, I>(x, y);
    else
        p = __pow_general<F, I>(x, y);
    return p;
}

DEFINE_BINARY(pow, __pow)
