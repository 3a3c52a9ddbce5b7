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

// acos(a) / sqrt(1 - a) is smooth all the way from 0 to 1.
GENERIC F __acos(F x) {
    F a = ABS(x);
    F y = SQRT(1 - a) * MAD(a, __acos_series<F>(a), HALF_PI);
    return SELECT(TO_BITS(x) < 0, PI - y, y);
}

// Gives atan(t) for t from 0 to 1.
GENERIC F __atan_octant(F t) {
    F z = t * t;
    return MAD(t * z, __atan_series<F>(z), t);
}

GENERIC F __atan(F x) {
    F a = ABS(x), y = __atan_octant<F, I>(MIN(a, 1 / a));
    return OR_SIGN(SELECT(BEYOND(x, 1), HALF_PI - y, y), x);
}

GENERIC F __atan2(F y, F x) {
    F rise = ABS(y), run = ABS(x);
    F t = MIN(rise, run) / MAX(run, rise);
    if (RARELY(t != t))
        t = SELECT(rise == run, MIN(rise, 1), t); // 0/0 counts as 0, and inf/inf as 1
    F angle = __atan_octant<F, I>(t);
    angle = SELECT(BEYOND(y, run), HALF_PI - angle, angle);
    return OR_SIGN(SELECT(TO_BITS(x) < 0, PI - angle, angle), y);
}

DEFINE_UNARY(asin, __asin)
DEFINE_UNARY(acos, __acos)
DEFINE_UNARY(atan, __atan)
DEFINE_BINARY(atan2, __atan2)
