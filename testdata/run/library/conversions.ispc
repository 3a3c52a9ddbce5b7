// Half and sRGB conversions over every input, and the random generator's sequence.
// targets: sse2-i32x4 avx2-i32x8 avx512skx-x16 neon-i32x4
// emulator fault: Bochs 2.7's vcvtps2ph does not round ties to even
#include "expect.isph"

static inline uint16 half_of(float f) { return (uint16)float_to_half(f); }

static void halves() {
    foreach (h = hidden_zero ... 0x7c00) {
        int exponent = h >> 10, fraction = h & 0x3ff;
        float unit = floatbits((max(exponent, 1) - 25 + 127) << 23);
        float value = (exponent == 0 ? fraction : fraction + 1024) * unit, tie = value + unit / 2;
        EXPECT(half_to_float((uint16)h) == value && intbits(half_to_float((uint16)(h | 0x8000))) == intbits(-value));
        EXPECT(half_of(value) == h && half_of(-value) == (h | 0x8000) && half_of(tie) == h + (h & 1));
        EXPECT(half_of(floatbits(intbits(tie) - 1)) == h && half_of(floatbits(intbits(tie) + 1)) == h + 1);
        if (exponent > 0 || h == 0)
            EXPECT(half_to_float_fast((uint16)h) == value && float_to_half_fast(-value) == (int16)(h | 0x8000));
    }
    uniform float infinity = half_to_float(HIDDEN(uint16, 0x7c00)), nan = half_to_float(HIDDEN(uint16, 0x7e01));
    EXPECT(isinf(infinity) && isnan(nan) && float_to_half(infinity) == 0x7c00 && float_to_half(nan) == 0x7e01);
    EXPECT(float_to_half(half_to_float((uniform uint16)0x7e01)) == 0x7e01); // a constant keeps its payload too
    EXPECT(float_to_half(HIDDEN(float, 1e30)) == 0x7c00 && float_to_half(HIDDEN(float, 1e-30)) == 0);
}

// The inverse of the sRGB curve, with its power 2.4 as a fifth root by Newton's method.
static noinline double linear_of(double level) {
    double c = level / 255, base = (c + 0.055d) / 1.055d, root = 1;
    for (uniform int i = 0; i < 20; i++)
        root = (4 * root + base * base / (root * root * root * root)) / 5;
    return c <= 0.04045d ? c / 12.92d : base * base * root;
}

static void srgb() {
    foreach (level = hidden_zero ... 256) {
        double exact = linear_of(level);
        EXPECT(srgb8_to_float(level) == (float)exact);
        EXPECT(float_to_srgb8(linear_of(level - 0.498d)) == level && float_to_srgb8(linear_of(level + 0.498d)) == level);
    }
    EXPECT(srgb8_to_float(hidden_zero - 5) == 0 && srgb8_to_float(hidden_zero + 255) == 1 && srgb8_to_float(999) == 1);
    EXPECT(float_to_srgb8(HIDDEN(float, 7)) == 255 && float_to_srgb8(floatbits(0x7fc00000 + hidden_zero)) == 0);
}

// The numbers are those that ispc's builds print.
static void generator() {
    uniform RNGState one;
    seed_rng(&one, 0x12345678 + hidden_zero);
    EXPECT(random(&one) == 269014037 && random(&one) == 1489050701);

    RNGState each;
    seed_rng(&each, programIndex & 1);
    if (programIndex < 2)
        EXPECT(random(&each) == (programIndex == 0 ? 4223647784u : 4215230760u));
    float next = frandom(&each);
    if (programIndex == 0)
        EXPECT(intbits(next + 1) == 1073676450);
    if (programIndex == 2)
        EXPECT(next == (4223647784u & 0x7fffff) * 0x1p-23f);
}

export uniform int check() {
    halves();
    srgb();
    generator();
    return failures;
}
