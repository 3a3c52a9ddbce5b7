// Bit, saturating, averaging and ordering functions on integers, against wider arithmetic and at the edges.
#include "expect.isph"

#define SAMPLES 12
static const uniform int64 samples[SAMPLES] = {0, 1, -1, 2, -7, 127, -128, 181, 32767, -32768, 2147483647, -2147483648ll};

template <typename T> static noinline void narrow(uniform int64 least, uniform int64 greatest) {
    for (uniform int i = 0; i < SAMPLES; i++) {
        foreach (j = 0 ... SAMPLES) {
            T a = (T)samples[i + hidden_zero], b = (T)samples[j];
            int64 x = a, y = b;
            double product = (double)x * (double)y;
            EXPECT(saturating_add(a, b) == clamp(x + y, least, greatest));
            EXPECT(saturating_sub(a, b) == clamp(x - y, least, greatest));
            EXPECT(saturating_mul(a, b) == (int64)clamp(product, (double)least, (double)greatest));
            if (y != 0)
                EXPECT(saturating_div(a, b) == clamp(x / y, least, greatest));
            EXPECT(min(a, b) == (x < y ? x : y) && max(a, b) == (x > y ? x : y));
            EXPECT(select(x < y, a, b) == min(a, b) && select(i < 3, a, b) == (i < 3 ? x : y));
        }
        uniform T u = (uniform T)samples[i + hidden_zero];
        uniform int64 wide = u;
        EXPECT(saturating_add(u, u) == clamp(2 * wide, least, greatest));
        EXPECT(saturating_mul(u, (uniform T)3) == clamp(3 * wide, least, greatest));
        EXPECT(clamp(u, (uniform T)1, (uniform T)100) == (wide < 1 ? 1 : wide > 100 ? 100 : wide));
    }
}

template <typename T> static noinline void averages() {
    for (uniform int i = 0; i < SAMPLES; i++) {
        foreach (j = 0 ... SAMPLES) {
            T a = (T)samples[i + hidden_zero], b = (T)samples[j];
            EXPECT(avg_up(a, b) == ((int)a + (int)b + 1) / 2 && avg_down(a, b) == ((int)a + (int)b) / 2);
        }
    }
}

static void saturation_of_64_bits() {
    int64 top = HIDDEN(int64, INT64_MAX), bottom = -top - 1, root = 3037000499ll + hidden_zero;
    EXPECT(saturating_add(top, (int64)1) == top && saturating_sub(bottom, (int64)1) == bottom);
    EXPECT(saturating_mul(root, root) == root * root && saturating_mul(root + 1, root + 1) == top);
    EXPECT(saturating_mul(root + 1, -root - 1) == bottom && saturating_mul(bottom, (int64)-1) == top);
    EXPECT(saturating_div(bottom, (int64)-1) == top && saturating_div(bottom, (int64)2) == bottom / 2);
    uint64 ones = HIDDEN(uint64, -1), half = (uint64)1 << 32;
    EXPECT(saturating_add(ones, half) == ones && saturating_sub(half, ones) == 0);
    EXPECT(saturating_mul(half, half) == ones && saturating_mul(half, half - 1) == ones - half + 1);
}

static void bits() {
    foreach (k = hidden_zero ... 64) {
        uint64 one = (uint64)1 << k;
        EXPECT(count_leading_zeros(one) == 63 - k && count_trailing_zeros(one) == k && popcnt((int64)(one - 1)) == k);
        if (k < 32)
            EXPECT(count_leading_zeros((int)one) == 31 - k && count_trailing_zeros((uint32)one) == k &&
                   popcnt((int)(one - 1)) == k);
    }
    EXPECT(count_leading_zeros(hidden_zero) == 32 && count_trailing_zeros((varying int)hidden_zero) == 32);
    EXPECT(count_leading_zeros((varying int64)hidden_zero) == 64 && count_trailing_zeros((uniform int64)hidden_zero) == 64);
    EXPECT(popcnt(hidden_zero - 1) == 32);

    bool odd = (programIndex & 1) != hidden_zero, low = programIndex < 2;
    EXPECT(sign_extend(odd) == -(programIndex & 1) && sign_extend(hidden_zero == 0) == -1);
    EXPECT(and(odd, low) == (programIndex == 1) && or(odd, low) == (odd || programIndex == 0));
    EXPECT(abs((int8)(hidden_zero - programIndex)) == programIndex && abs(HIDDEN(int64, -5000000000ll)) == 5000000000ll);
}

export uniform int check() {
    narrow<int8>(-128, 127);
    narrow<uint8>(0, 255);
    narrow<int16>(-32768, 32767);
    narrow<uint16>(0, 65535);
    narrow<int32>(-2147483648ll, 2147483647);
    narrow<uint32>(0, 4294967295ll);
    averages<int8>();
    averages<uint8>();
    averages<int16>();
    averages<uint16>();
    saturation_of_64_bits();
    bits();
    return failures;
}
