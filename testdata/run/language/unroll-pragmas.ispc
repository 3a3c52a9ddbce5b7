// A loop computes the same however it is unrolled.
#include "../library/expect.isph"

#define SUMS(name, pragma)                        \
    static noinline int name(int n) {             \
        int sum = 0, i = 0;                       \
        _Pragma(pragma) for (; i < n; i++) {      \
            if (i % 4 == 1)                       \
                continue;                         \
            if (sum > 40)                         \
                break;                            \
            sum += i;                             \
        }                                         \
        uniform int k = 0, digits[100];           \
        _Pragma(pragma) do digits[k] = k % 10;    \
        while (++k < 100);                        \
        _Pragma(pragma) while (k > 94 + hidden_zero) \
            sum += digits[--k];                   \
        return 100 * sum + i;                     \
    }

SUMS(rolled, "nounroll")
SUMS(by_three, "unroll 3")
SUMS(by_many, "unroll(12)")
SUMS(fully, "unroll")

export uniform int check() {
    EXPECT(rolled(4) == 100 * (5 + 39) + 4);
    for (uniform int n = 0; n < 16; n++) {
        int count = (n + programIndex) % 16, expected = rolled(count);
        EXPECT(by_three(count) == expected && by_many(count) == expected && fully(count) == expected);
    }
    return failures;
}
