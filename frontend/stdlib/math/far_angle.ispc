// provides: __reduce_far_angle
#include "coefficients_turns.isph"
#include "real.isph"

// Gives the word of the table that starts at a bit.
GENERIC I __turn_digits(I bit) {
    I index = SHR(bit, IS_FLOAT ? 5 : 6), shift = bit & (WIDTH - 1);
    I first, second;
    if (IS_FLOAT) {
        first = (I)__turn_words32[index];
        second = (I)__turn_words32[index + 1];
    } else {
        first = (I)__turn_words64[index];
        second = (I)__turn_words64[index + 1];
    }
    return SHL(first, shift) | SHR(SHR(second, 1), WIDTH - 1 - shift);
}

// Writes an x of at least 1 as n pi/2 + r + r_tail, gives r, and sets quadrant to n
// modulo 4.
//
// This is Payne and Hanek's method. With |x| = m 2^e for a whole m, the first e
// digits of 1/(2 pi) add only whole turns, so m times the next three words gives
// the fraction of a turn, to two words.
GENERIC F __reduce_far_angle(F x, I &quadrant, F &r_tail) {
    I bits = TO_BITS(MAX(ABS(x), 1));
    I m = (bits & FRACTION_MASK) + FRACTION_MASK + 1;
    I start = SHR(bits, FRACTION_BITS) + (WIDTH - BIAS - FRACTION_BITS);
    I middle = __turn_digits<F, I>(start + WIDTH);
    I carried = __ir<I>("umulhi", m, __turn_digits<F, I>(start + 2 * WIDTH));
    I low = m * middle + carried;
    I high = m * __turn_digits<F, I>(start) + __ir<I>("umulhi", m, middle);
    high += (low ^ SIGN_MASK) < (carried ^ SIGN_MASK) ? 1 : 0;

    I n = SHR(high + SHL(1, WIDTH - 3), WIDTH - 2);
    high -= SHL(n, WIDTH - 2);
    quadrant = x < 0 ? -n : n;

    // Cut the two words into three that convert exactly, in units of pi/2.
    const uniform int spare = WIDTH - FRACTION_BITS - 1;
    F a = (F)(high >> spare) * POW2(2 + spare - WIDTH);
    F b = (F)(SHR(SHL(high, WIDTH - spare), spare) | SHR(low, 2 * spare)) * POW2(2 + 2 * spare - 2 * WIDTH);
    F c = (F)(low & (SHL(1, 2 * spare) - 1)) * POW2(2 - 2 * WIDTH);
    F head = a + b, tail = a - head + b + c;
    F product = head * HALF_PI_1;
    F rest = MAD(tail, HALF_PI_1, MAD(head, HALF_PI_2, FUSED(head, HALF_PI_1, -product)));
    F r = product + rest, sign = OR_SIGN(1, x) + (x - x); // a NaN unless x is finite
    r_tail = sign * (product - r + rest);
    return sign * r;
}
