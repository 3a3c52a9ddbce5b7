// Structs, arrays and short vectors are initialised, copied, passed and returned lane by lane.
#include "../library/expect.isph"

struct Mixed { uniform int8 shared; varying int16 own; double open; };
struct Big { int head; float rows[40][3]; };
typedef struct { float x, y; } Pair;
struct Padded { int8 a; } __attribute__((aligned(32)));
struct Tail { int count; int items[]; };

static const uniform int primes[] = {2, 3, 5, 7};
static const float weights[][2] = {{1, 2}, {3, 4}, {5}};
static const int doubled = programIndex * 2 + primes[1];
static uniform Pair origin = {1.5, -2};
static uniform float * uniform origin_y = &origin.y;
static const uniform int * uniform third_prime = primes + 2;
static const uniform float<3> scaled = {1, 2, 3}, shifted = scaled * 2 + 1;
__attribute__((aligned(256))) static uniform int8 on_a_boundary;

static noinline Big bumped(Big b) {
    b.rows[39][2] += 1;
    if (programIndex % 2 == 0)
        return b;
    b.head = -1;
    return b;
}

static noinline uniform int next_ticket() {
    static uniform int ticket = 40;
    return ++ticket;
}

static void layout_and_statics() {
    EXPECT(sizeof(uniform Mixed) == 6 * programCount);
    EXPECT(sizeof(uniform float<2>) == 16 && sizeof(uniform int8<5>) == 8 && sizeof(float<3>) == 12 * programCount);
    EXPECT(sizeof(uniform Padded) == 32 && sizeof(uniform Tail) == 4 && sizeof(primes) == 16);
    EXPECT((uniform uint64)&on_a_boundary % 256 == 0);
    EXPECT(doubled == 2 * programIndex + 3 && *origin_y == -2 && *third_prime == 5 && shifted.z == 7);
    EXPECT(weights[programIndex % 3][hidden_zero] == 1 + 2 * (programIndex % 3) && weights[2][1 + hidden_zero] == 0);
    EXPECT(next_ticket() == 41 && next_ticket() == 42);
}

static void copies() {
    uniform Big plain = {7, {{1, 2, 3}}}, twin = plain;
    Big spread = twin, blank = {0};
    Big result = bumped(spread);
    EXPECT(spread.rows[39][2] == 0 && result.rows[39][2] == 1 && result.rows[0][1] == 2);
    EXPECT(result.head == (programIndex % 2 == 0 ? 7 : -1) && bumped(blank).rows[39][2] == 1);
    if (programIndex == 1)
        blank = result;
    EXPECT(blank.rows[0][2] == (programIndex == 1 ? 3 : 0));

    uniform Pair pairs[programCount];
    Pair mine = {programIndex, -programIndex};
    pairs[programCount - 1 - programIndex] = mine;
    Pair theirs = programIndex == 0 ? mine : pairs[programIndex];
    EXPECT(theirs.y == (programIndex == 0 ? 0 : programIndex + 1 - programCount));

    Mixed m = {1, programIndex, 0.5};
    if (programIndex == 0)
        m.shared = 9, m.open = 2;
    EXPECT(m.shared == 9 && m.own == programIndex && m.open == (programIndex == 0 ? 2 : 0.5));
}

static noinline float<3> reversed(float<3> v) { return v.zyx; }

static void short_vectors() {
    float<3> v = {1, programIndex, -2};
    uniform int<3> u = {10, 20};
    float<3> sum = reversed(v) * 2 + u;
    EXPECT(sum.r == 6 && sum.g == 20 + 2 * programIndex && sum[2] == 2);
    bool<3> negative = v < 0;
    float<3> size = negative ? -v : v;
    EXPECT(size.z == 2 && size.x == 1 && (!negative).x && (negative || v > 0).z);
    v = v.yxz;
    v[programIndex % 2 * 2] += 0.5;
    EXPECT(v.y == 1 && v.z == (programIndex % 2 == 0 ? -2 : -1.5) && ((int<3>)v).x == programIndex);
    u <<= 1;
    ++u;
    EXPECT(u.x == 21 && u.z == 1 && u.xxyy.w == 41);
}

static void lane_lists() {
#if TARGET_WIDTH == 4
    int fixed = {3, 1, 4, 1}, computed = {hidden_zero, 1, 2, hidden_zero + 3};
    EXPECT(reduce_add(fixed) == 9 && extract(fixed, 2) == 4 && computed == programIndex);
#endif
    int same = {3,};
    EXPECT(same == 3);
}

export uniform int check() {
    layout_and_statics();
    copies();
    short_vectors();
    lane_lists();
    return failures;
}
