// provides: ldexp frexp __ldexp __frexp
#include "real.isph"

// N is an integer type, uniform or varying as F is.
#define WITH_EXPONENT template <typename F, typename I, typename N> static inline

#define CLAMP(n) __ir<N>("smax", __ir<N>("smin", n, (N)BIAS), (N)(1 - BIAS))

// Three factors span the whole range. The largest step comes last, so an earlier
// one rounds only if the result is 0 or infinity anyway.
WITH_EXPONENT F __ldexp(F x, N n) {
    F y = x * POW2(n);
    if (HAS_EXPONENT_OPS) {
        y = __ir<F>("native scalef", x, (F)n);
    } else if (RARELY(CLAMP(n) != n)) {
        N last = CLAMP(n), middle = CLAMP(n - last);
        y = x * POW2(CLAMP(n - last - middle)) * POW2(middle) * POW2(last);
    }
    return y;
}

#define FRACTION(x) FROM_BITS((TO_BITS(x) & (SIGN_MASK | FRACTION_MASK)) | TO_BITS(0.5))
#define EXPONENT(x) (SHR(TO_BITS(ABS(x)), FRACTION_BITS) - (BIAS - 1))

WITH_EXPONENT F __frexp(F x, N &exponent) {
    F fraction = FRACTION(x);
    I e = EXPONENT(x);
    if (RARELY(UNUSUAL(ABS(x)))) {
        F normal = x * POW2(FRACTION_BITS + 1);
        fraction = SELECT(UNUSUAL(ABS(normal)), x, FRACTION(normal));
        e = UNUSUAL(ABS(normal)) ? 0 : EXPONENT(normal) - (FRACTION_BITS + 1);
    }
    exponent = (N)e;
    return fraction;
}

#define LDEXP(T, V, name) \
    static inline V T name(V T x, V int n) { return (V T)__ldexp<V WIDE(T), V WORD(T), V int>(x, n); }
#define FREXP(T, V, name) \
    static inline V T name(V T x, V int *uniform exponent) { return (V T)__frexp<V WIDE(T), V WORD(T), V int>(x, *exponent); }
BOTH(FLOATS, LDEXP, ldexp)
BOTH(FLOATS, FREXP, frexp)
