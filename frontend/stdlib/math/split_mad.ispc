// provides: __split_mad
#include "real.isph"

#define UPPER_HALF(x) FROM_BITS(TO_BITS(x) & SHL(-1, FRACTION_BITS / 2 + 1))

// Stands in for a fused multiply-add. The product of the operands' upper halves
// is exact and meets c first, so where the two cancel, the result is good to half
// as many bits again as F holds. It is exact if a has no lower half.
GENERIC F __split_mad(F a, F b, F c) {
    F a1 = UPPER_HALF(a), b1 = UPPER_HALF(b);
    return (a1 * b1 + c) + (a1 * (b - b1) + (a - a1) * b);
}
