// Rounding, classification and ordering of floats, with signed zeros, ties and mixed arguments.
// targets: sse2-i32x4 avx2-i32x8 avx512skx-x16 neon-i32x4
#include "expect.isph"
#include <short_vec.isph>

#define ROWS 11
// x, then its round, floor, ceil and trunc.
static const uniform float roundings[ROWS][5] = {
    {0.25, 0, 0, 1, 0},       {-0.25, -0., -1, -0., -0.}, {0.5, 0, 0, 1, 0},      {-0., -0., -0., -0., -0.},
    {1.5, 2, 1, 2, 1},        {2.5, 2, 2, 3, 2},          {-2.5, -2, -3, -2, -2}, {-0.75, -1, -1, -0., -0.},
    {1023.5, 1024, 1023, 1024, 1023}, {1025, 1025, 1025, 1025, 1025}, {-7, -7, -7, -7, -7}};

template <typename T, typename Index> static noinline void rounds_row(Index row) {
    T x = (T)roundings[row][0];
    EXPECT(intbits(round(x)) == intbits((T)roundings[row][1]) && intbits(floor(x)) == intbits((T)roundings[row][2]));
    EXPECT(intbits(ceil(x)) == intbits((T)roundings[row][3]) && intbits(trunc(x)) == intbits((T)roundings[row][4]));
}

// whole is the least power of two from which T has no fractions.
template <typename T> static noinline void edges(T whole) {
    T infinity = (T)floatbits(0x7f800000 + hidden_zero), nan = (T)floatbits(0x7fc00000 + hidden_zero);
    T one = 1, tie = whole - (T)0.5;
    EXPECT(round(tie) == whole && floor(tie) == whole - one && ceil(-tie) == one - whole && trunc(-tie) == one - whole);
    EXPECT(round(whole + one) == whole + one && floor(-whole - one) == -whole - one);
    EXPECT(floor(infinity) == infinity && ceil(-infinity) == -infinity && isnan(round(nan)) && isnan(trunc(nan)));
    EXPECT(isnan(nan) && !isnan(infinity) && !isnan(whole));
    EXPECT(isinf(infinity) && isinf(-infinity) && !isinf(nan) && !isinf(whole));
    EXPECT(isfinite(whole) && !isfinite(-infinity) && !isfinite(nan));
    EXPECT(signbits(whole) == 0 && signbits(-whole) == (intbits(whole) ^ intbits(-whole)) && abs(-whole) == whole);
    EXPECT(min(nan, one) == one && isnan(max(one, nan)) && clamp(nan, one, whole) == one);
    EXPECT(sqrt(one * (T)6.25) == (T)2.5 && isnan(sqrt(-whole)));
}

template <typename T> static void each_form(uniform T whole) {
    foreach (row = hidden_zero ... ROWS)
        rounds_row<varying T, varying int>(row);
    for (uniform int row = hidden_zero; row < ROWS; row++)
        rounds_row<uniform T, uniform int>(row);
    edges<varying T>(whole);
    edges<uniform T>(whole);
}

static void mixed_arguments() {
    float x = programIndex + hidden_zero - 1.5;
    EXPECT(min(x, 0) == (x < 0 ? x : 0) && max(0, x) == (x > 0 ? x : 0));
    EXPECT(clamp(x, 0, 1) == (x < 0 ? 0 : x > 1 ? 1 : x));
    double third = 1.d / (3 + hidden_zero);
    EXPECT(min(third, 1.f) == third && max(third, 0) == third);
    EXPECT(float16bits(intbits((float16)x)) == (float16)x && floatbits(intbits(x)) == x && doublebits(intbits(third)) == third);
}

static void short_vectors() {
    uniform float<3> u = {-1.5, 0.25 + hidden_zero, 9}, low = {-1, 1, 0}, high = {0, 2, 4};
    uniform float<3> held = clamp(u, low, high), down = floor(u), power = pow(high, high);
    EXPECT(held.x == -1 && held.y == 1 && held.z == 4 && down.x == -2 && down.y == 0 && down.z == 9);
    EXPECT(abs(power.y - 4) < 1e-4 && abs(power.z - 256) < 1e-2);
    uniform bool<3> bad = isnan(sqrt(u));
    uniform float<3> mended = select<float, 3>(bad, low, u);
    EXPECT(bad.x && !bad.y && mended.x == -1 && mended.z == 9);

    int<2> v = {programIndex, -programIndex}, limit = {2, 1};
    int<2> least = min(abs(v), limit);
    EXPECT(least.x == min(programIndex, 2) && least.y == min(programIndex, 1));
}

export uniform int check() {
    each_form<float16>(1024);
    each_form<float>(1 << 23);
    each_form<double>(1ll << 52);
    mixed_arguments();
    short_vectors();
    return failures;
}
