// flags: --addressing=32
// Under ispc's 32-bit addressing an index made from a NaN wraps to a valid one.
#include "../library/expect.isph"

struct Level { int width; float scale; int16 tags[3]; };

static noinline float texel(const uniform float row[], int i) { return row[i]; }

export uniform int check() {
    uniform float row[] = {10, 11, 12, 13, 14};
    uniform Level levels[] = {{4, 1, {1, 2, 3}}, {2, 0.5, {4, 5, 6}}};
    float odd = programIndex % 2, x = odd / odd; // NaN in the even lanes
    int level = min((int)x, 1 + hidden_zero);
    EXPECT(levels[level].width == (odd ? 2 : 4) && levels[level].tags[level] == (odd ? 5 : 1));
    EXPECT(row[level + 1] == 11 + odd && texel(row, 3 * level) == 10 + 3 * odd);
    EXPECT(texel(row + 4, -programIndex % 5) == 14 - programIndex % 5);
    return failures;
}
