// provides: saturating_add saturating_sub saturating_mul saturating_div
#include "overloads.isph"

template <typename T> static inline T greatest_signed() { return (T)(~0ull >> (65 - 8 * sizeof(uniform T))); }

// A product fits when its upper half only extends its lower half.
template <typename T> static inline T saturated_product(T a, T b) {
    T low = a * b;
    if (__is_signed(T)) {
        T top = (T)(8 * sizeof(uniform T) - 1);
        T limit = greatest_signed<T>() ^ ((a ^ b) >> top);
        return CHOOSE(T, __ir<T>("smulhi", a, b) == low >> top, low, limit);
    } else {
        return CHOOSE(T, __ir<T>("umulhi", a, b) == (T)0, low, ~(T)0);
    }
}

// Only the least value over -1 overflows, and its neighbour gives the greatest.
template <typename T> static inline T saturated_quotient(T a, T b) {
    if (__is_signed(T)) {
        return CHOOSE(T, (a == ~greatest_signed<T>()) & (b == (T)-1), a + (T)1, a) / b;
    } else {
        return a / b;
    }
}

BOTH(SIGNED, BINARY_OP, saturating_add, "saddsat")
BOTH(UNSIGNED, BINARY_OP, saturating_add, "uaddsat")
BOTH(SIGNED, BINARY_OP, saturating_sub, "ssubsat")
BOTH(UNSIGNED, BINARY_OP, saturating_sub, "usubsat")
BOTH(INTEGERS, BINARY, saturating_mul, saturated_product)
BOTH(INTEGERS, BINARY, saturating_div, saturated_quotient)
