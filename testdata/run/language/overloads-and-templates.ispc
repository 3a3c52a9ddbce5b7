// Calls choose the cheapest overload, templates deduce types, rates and lengths, and structs take operators.
#include "../library/expect.isph"

static uniform int which(float, float) { return 1; }
static uniform int which(int, int) { return 2; }
static uniform int which(uniform int8 * uniform) { return 3; }
static uniform int which(const uniform int8 * uniform) { return 4; }
static uniform int which(uniform int64) { return 5; }
static uniform int which(uniform float) { return 6; }

static int padded(int x, int before = 100, uniform float after = 2 * 1.5);
static int padded(int x, int before, uniform float after) { return before + x + after; }

// The user's function wins over the library's with the same parameters.
static float sqrt(float x) { return -x; }

template <typename T> T twice(T x) { return x + x; }
template <> uniform int8 twice<uniform int8>(uniform int8 x) { return 77; }
template <typename T> uniform int bytes(T) { return sizeof(T); }
template <typename T> uniform int bytes(T * uniform) { return -(uniform int)sizeof(T); }
template <typename T> uniform int other_rate(uniform T) { return sizeof(T); }
template <typename T, int N> T total(T<N> v) {
    T sum = 0;
    for (uniform int i = 0; i < N; i++)
        sum += v[i];
    return sum;
}
template <typename T> void exchange(T &a, T &b) {
    T old = a;
    a = b;
    b = old;
}
template <int N> uniform int factorial() { return N * factorial<N - 1>(); }
template <> uniform int factorial<0>() { return 1; }
template <bool Negate> int maybe_negated(int x) { return Negate ? -x : x; }
template <typename T> T later(T x);
template double twice<double>(double);

struct Complex { float re, im; };
static Complex operator*(Complex a, const Complex &b) {
    Complex c = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return c;
}
static Complex operator-(Complex a) { a.re = -a.re, a.im = -a.im; return a; }
static bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
static Complex &operator=(Complex &a, float re) { a.re = re, a.im = 0; return a; }
static Complex &operator++(Complex &a) { a.re++; return a; }
static Complex operator++(Complex &a, int) { Complex old = a; a.im++; return old; }
template <typename T> Complex &operator+=(Complex &a, T re) { a.re += re; return a; }

static void overloads() {
    float x = programIndex + 0.5;
    uniform int8 byte = 1;
    const uniform int8 fixed = 1;
    const uniform int limit = 100;
    EXPECT(which(x, 0) == 1 && which(programIndex, 0.) == 2 && which(x, -1) == 1 && which(x, limit) == 1);
    EXPECT(which(&byte) == 3 && which(&fixed) == 4 && which(limit) == 5 && which(1.) == 6);
    EXPECT(clamp(x, -1, limit) == x && sqrt(x) == -x && sqrt(4.) == 2);
    EXPECT(padded(1) == 104 && padded(1, 10) == 14 && padded(1, 10, 20) == 31);
}

static void templates() {
    uniform int16 small = 3;
    int<3> v = {1, programIndex, 100};
    int a = programIndex, b = -1;
    exchange(a, b);
    EXPECT(a == -1 && b == programIndex && total(v) == 101 + programIndex);
    EXPECT(twice(1.25) == 2.5 && twice<int>(1.25) == 2 && twice((uniform int8)1) == 77 && twice(0.5d + b) == 1 + 2 * b);
    EXPECT(bytes(small) == 2 && bytes(a) == 4 * programCount && bytes(&small) == -2 && other_rate(small) == 2 * programCount);
    EXPECT(factorial<5>() == 120 && maybe_negated<true>(b) == -b && later(b) == b + 1);
    int (*uniform pointer)(int) = twice;
    EXPECT(pointer(b) == 2 * b);
}

template <typename T> T later(T x) { return x + 1; }

static void operators() {
    uniform Complex i = {0, 1};
    Complex z = {programIndex, 1}, w;
    w = z * i * i;
    EXPECT(w == -z && +w == w);
    w = 3.;
    EXPECT((++w).re == 4 && (w++).im == 0 && w.im == 1 && (w += programIndex).re == 4 + programIndex);
}

export uniform int check() {
    overloads();
    templates();
    operators();
    return failures;
}
