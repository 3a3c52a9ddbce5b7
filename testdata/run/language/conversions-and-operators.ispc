// Arithmetic follows the order of generality with no promotion to int, and C where the guide is silent.
#include "../library/expect.isph"

enum Colour { Red, Green = 5, Blue, Last = Blue * 2 };

#define KIND(T, n) \
    static uniform int kind(uniform T) { return n; } \
    static uniform int kind(varying T) { return -n; }
KIND(bool, 1) KIND(int8, 2) KIND(uint8, 3) KIND(int16, 4) KIND(float16, 5) KIND(int, 6)
KIND(uint, 7) KIND(float, 8) KIND(int64, 9) KIND(uint64, 10) KIND(double, 11) KIND(Colour, 12)

static void result_types() {
    uniform int8 tiny = 100;
    uniform int64 wide = 3;
    uniform float16 half = 1.5f16;
    EXPECT(kind(tiny + tiny) == 2 && kind(tiny + 1) == 6 && kind(tiny + (uint8)1) == 3);
    EXPECT(kind(half * tiny) == 5 && kind(half * 2) == 5 && kind(half * 2.) == 8);
    EXPECT(kind(wide + 1.) == 9 && kind(wide + 1.d) == 11 && kind(1 + 1u) == 7);
    EXPECT(kind(tiny << wide) == 2 && kind(tiny << programIndex % 2) == -2);
    EXPECT(kind(Red | Blue) == 12 && kind(Blue + 1) == 6 && kind(true & false) == 1 && kind(true + true) == 6);
    EXPECT(kind((float)tiny) == 8 && kind((float)programIndex) == -8 && kind((varying float)1) == -8);
    EXPECT(kind(programIndex < 2 ? 1 : 2.) == -8 && kind(&tiny - &tiny) == 9);
    EXPECT(kind(3000000000) == 7 && kind(5000000000) == 9 && kind(1ull) == 10 && 2k == 2048 && 0b101 == 5);
}

static void values() {
    int lane = programIndex + hidden_zero;
    EXPECT((int8)(lane * 0 + 200) == -56 && (uint8)(lane * 0 - 1) == 255 && (int64)(lane - 100) == lane - 100);
    EXPECT((int64)(uint)(lane * 0 - 1) == 4294967295ll && (float)(uint)(lane * 0 - 1) == 4294967296.);
    EXPECT((int)(-2.75 - lane) == -2 - lane && (float)(lane >= 0) == 1 && (int)(lane >= 0) == 1);
    EXPECT((bool)(lane * 0 + 256) && (bool)(lane * 0 + .25) && !(bool)(lane * 0));
    EXPECT((-16 - lane * 0) >> 2 == -4 && (0xf0000000u + lane * 0) >> 28 == 15 && ~lane == -lane - 1);
    EXPECT((double)(float16)(1.0009765625 + hidden_zero) == 1.0009765625d);
    Colour c = Green;
    EXPECT(++c == Blue && Last == 12 && (Colour)(c - 1) == Green);
}

static void compound_assignments() {
    int n = 10 + hidden_zero;
    EXPECT((n *= 0.5) == 5);
    n = -3;
    EXPECT((n += 0.5) == -2);
    int8 tiny = 100;
    EXPECT((tiny /= 300) == 0 && (tiny += 383) == 127);
    float x = 0.5;
    EXPECT((x += 2ll) == 2.5 && x++ == 2.5 && --x == 2.5);
    uniform int cells[3] = {1, 2, 3}, at = 0;
    cells[at++] += 10;
    cells[at++]++;
    EXPECT(at == 2 && cells[0] == 11 && cells[1] == 3 && cells[2] == 3);
    int a, b;
    a = b = programIndex;
    EXPECT((a += 2, b -= 2, a - b) == 4);
}

export uniform int check() {
    result_types();
    values();
    compound_assignments();
    return failures;
}
