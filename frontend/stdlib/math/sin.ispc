// provides: sin cos tan sincos
//
// All of these write x as n pi/2 + r, with |r| <= pi/4. The common path has no
// branch until its end, so calls with one argument share the reduction, and sin
// and cos share both polynomials too.
#include "real.isph"

// Up to here, a few pieces of pi/2 reduce x.
#define LIMIT (HAS_FMA ? BY_TYPE(0x1p17, 0x1p40d) : BY_TYPE(0x1p11, 0x1p20d))

// Gives r, and sets the low bits of quadrant to those of n. It also gives r more
// exactly, as head + tail, at a cost that only tan pays. The pieces of pi/2 are all
// positive, which keeps the sign of -0.
GENERIC F __reduce_angle(F x, I &quadrant, F &head, F &tail) {
    F sum = MAD(x, TWO_OVER_PI, ROUNDER), n = sum - ROUNDER;
    quadrant = TO_BITS(sum);
    if (HAS_FMA) {
        F first = MAD(n, -HALF_PI_1, x), piece = n * HALF_PI_2;
        head = first - piece;
        tail = MAD(n, -HALF_PI_3, -(piece - (first - head) + MAD(n, HALF_PI_2, -piece)));
        return MAD(n, -HALF_PI_3, MAD(n, -HALF_PI_2, first));
    } else {
        // The second subtraction may round, so its error joins the third piece.
        F first = x - n * SHORT_HALF_PI_1, piece = n * SHORT_HALF_PI_2, second = first - piece;
        piece = n * SHORT_HALF_PI_3 - (first - second - piece);
        head = second - piece;
        tail = -(piece - (second - head) + n * SHORT_HALF_PI_4);
        return head - n * SHORT_HALF_PI_4;
    }
}

// Gives z p(z) for a negative p. Adding 0 turns -0 into 0, so that r + r z p(z) is
// -0 when r is.
#define TIMES(z, p) MAD(z, p<F>(z), 0)
#define IS_ODD(quadrant) (SHL(quadrant, WIDTH - 1) < 0)

// Gives sin((n + ahead) pi/2 + r), where ahead is 0 or 1.
GENERIC F __sin_reduced(F r, I quadrant, uniform int ahead) {
    F z = r * r, s = MAD(r, TIMES(z, __sin_series), r), c = MAD(z, __cos_series<F>(z), 1);
    F y = SELECT(IS_ODD(quadrant), ahead == 0 ? c : s, ahead == 0 ? s : c);
    return FROM_BITS(TO_BITS(y) ^ (SHL(quadrant + ahead, WIDTH - 2) & SIGN_MASK));
}

// Gives tan(n pi/2 + r + tail), which for odd n is -1 / tan(r + tail).
GENERIC F __tan_reduced(F r, F tail, I quadrant) {
    F z = r * r, p = r + MAD(r, TIMES(z, __tan_numerator), tail), q = __tan_denominator<F>(z);
    return SELECT(IS_ODD(quadrant), -q, p) / SELECT(IS_ODD(quadrant), p, q);
}

OUT_OF_LINE F __sin_far(F x, uniform int ahead) {
    I quadrant;
    F tail, head = __reduce_far_angle<F, I>(x, quadrant, tail);
    return __sin_reduced<F, I>(head, quadrant, ahead);
}

OUT_OF_LINE F __tan_far(F x) {
    I quadrant;
    F tail, head = __reduce_far_angle<F, I>(x, quadrant, tail);
    return __tan_reduced<F, I>(head, tail, quadrant);
}

GENERIC F __sin_ahead(F x, uniform int ahead) {
    I quadrant;
    F head, tail, r = __reduce_angle<F, I>(x, quadrant, head, tail);
    F y = __sin_reduced<F, I>(r, quadrant, ahead);
    if (RARELY(BEYOND(x, LIMIT)))
        y = __sin_far<F, I>(x, ahead);
    return y;
}

GENERIC F __sin(F x) { return __sin_ahead<F, I>(x, 0); }
GENERIC F __cos(F x) { return __sin_ahead<F, I>(x, 1); }

GENERIC F __tan(F x) {
    I quadrant;
    F head, tail, r = __reduce_angle<F, I>(x, quadrant, head, tail);
    F y = __tan_reduced<F, I>(IS_FAST ? r : head, IS_FAST ? -(F)0 : tail, quadrant);
    if (RARELY(BEYOND(x, LIMIT)))
        y = __tan_far<F, I>(x);
    return y;
}

DEFINE_UNARY(sin, __sin)
DEFINE_UNARY(cos, __cos)
DEFINE_UNARY(tan, __tan)

GENERIC void __sincos(F x, F &s, F &c) {
#ifdef __SPMDC_MATH_SYSTEM
    s = sin(x);
    c = cos(x);
#else
    I quadrant;
    F head, tail, r = __reduce_angle<F, I>(x, quadrant, head, tail);
    s = __sin_reduced<F, I>(r, quadrant, 0);
    c = __sin_reduced<F, I>(r, quadrant, 1);
    if (RARELY(BEYOND(x, LIMIT))) {
        s = __sin_far<F, I>(x, 0);
        c = __sin_far<F, I>(x, 1);
    }
#endif
}

#define SINCOS(T, V, name)                                           \
    static inline void name(V T x, V T *uniform s, V T *uniform c) { \
        V WIDE(T) sine, cosine;                                      \
        INSTANCE(__sincos, T, V)(x, sine, cosine);                   \
        *s = (V T)sine;                                              \
        *c = (V T)cosine;                                            \
    }
BOTH(FLOATS, SINCOS, sincos)
