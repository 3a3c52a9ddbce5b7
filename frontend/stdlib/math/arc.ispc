// provides: asin acos atan atan2
#include "real.isph"

// Above 1/2, asin(a) = pi/2 - 2 asin(t), where t^2 = (1 - a)/2. That t is the less
// of the two just where it is wanted.
GENERIC F __asin(F x) {
    F a = ABS(x), folded = MAD(a, -0.5, 0.5);
    F z = MIN(a * a, folded), t = MIN(a, SQRT(folded));
    F y = MAD(t * z, __asin_series<F>(z), t);
    return OR_SIGN(SELECT(BEYOND(x, 0.5), MAD(y, -2, HALF_PI), y), x);
}

// Gives pi - angle if x has its sign bit set, and angle otherwise. It needs no
// blend, which would compete with the multiplications.
#define REFLECT(angle, x) (OR_SIGN(angle, x) + FROM_BITS((TO_BITS(x) >> (WIDTH - 1)) & TO_BITS(PI)))

// acos(a) / sqrt(1 - a) is smooth all the way from 0 to 1.
GENERIC F __acos(F x) {
    F a = ABS(x);
    F y = SQRT(1 - a) * MAD(a, __acos_series<F>(a), HALF_PI);
    return REFLECT(y, x);
}

#define RISING (rise > run * TAN_EIGHTH_PI)
#define STEEP (rise > run * (TAN_EIGHTH_PI + 2))

// Gives the angle of (run, rise) in the first quadrant. Turning the point back by
// 0, pi/4 or pi/2 brings it within pi/8 of the axis.
GENERIC F __atan_quadrant(F rise, F run) {
    F t = (SELECT(STEEP, 0, rise) - SELECT(RISING, run, 0)) / (SELECT(STEEP, 0, run) + SELECT(RISING, rise, 0));
    F z = t * t, turn = SELECT(RISING, HALF_PI / 2, 0) + SELECT(STEEP, HALF_PI / 2, 0);
    return turn + MAD(t * z, __atan_series<F>(z), t);
}

GENERIC F __atan(F x) {
    F angle = __atan_quadrant<F, I>(ABS(x), 1);
    return OR_SIGN(angle, x);
}

GENERIC F __atan2(F y, F x) {
    F rise = ABS(y), run = ABS(x), sum = rise + run;
    if (RARELY(UNUSUAL(sum))) {
        // Bring the point into range. Beside an infinity, any number counts as 0.
        F scale = SELECT(sum < 1, 0x1p60, SELECT((rise == INF) | (run == INF), 0, 0.25));
        rise = SELECT(rise == INF, 1, rise * scale);
        run = SELECT((run == INF) | (sum == 0), 1, run * scale);
    }
    F angle = __atan_quadrant<F, I>(rise, run);
    angle = REFLECT(angle, x);
    return OR_SIGN(angle, y);
}

DEFINE_UNARY(asin, __asin)
DEFINE_UNARY(acos, __acos)
DEFINE_UNARY(atan, __atan)
DEFINE_BINARY(atan2, __atan2)
