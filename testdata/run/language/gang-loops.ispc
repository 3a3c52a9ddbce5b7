// Each kind of foreach visits every point once, and the coherent statements mean what the plain ones do.
#include "../library/expect.isph"

static uniform int visits[3][5][19];

static void expect_visits(uniform int count) {
    for (uniform int z = 0; z < 3; z++)
        for (uniform int y = 0; y < 5; y++)
            for (uniform int x = 0; x < 19; x++)
                EXPECT(visits[z][y][x] == (x == 4 ? 0 : count));
}

static void ranges() {
    uniform int low = hidden_zero - 2;
    if (programIndex == 1) {
        foreach (z = 0 ... 3, y = low ... low + 5, x = 0 ... 19) {
            if (x == 4)
                continue;
            visits[z][y - low][x]++;
        }
    }
    expect_visits(1);
    foreach_tiled (z = 0 ... 3, y = low ... low + 5, x = low ... low + 19)
        if (x - low != 4)
            visits[z][y - low][x - low]++;
    expect_visits(2);
    foreach_tiled (y = 3 ... low, x = 0 ... 19)
        visits[0][0][x]++;
    foreach (y = 0 ... 2, x = 3 ... low)
        visits[0][0][0]++;
    expect_visits(2);
}

static void tile_shape() {
    uniform int columns = 1 << (count_trailing_zeros(programCount) + 1) / 2;
    foreach_tiled (y = 0 ... 16, x = 0 ... 16)
        EXPECT(x - extract(x, 0) == programIndex % columns && y - extract(y, 0) == programIndex / columns);
}

static void one_lane_or_value_at_a_time() {
    uniform int64 seen = 0;
    uniform int groups = 0;
    float key = programIndex % 3 == 0 ? floatbits(0x7fc00000) : programIndex % 3;
    int size = 0;
    if (programIndex != 1) {
        foreach_active (lane) {
            EXPECT(lanemask() == 1ull << lane && programIndex == lane);
            if (lane == 2)
                continue;
            seen += lane + 1;
        }
        foreach_unique (value in key) {
            groups++;
            size = popcnt(lanemask());
            EXPECT(intbits(value) == intbits(key));
        }
    }
    EXPECT(seen == programCount * (programCount + 1) / 2 - 5 && groups == (programCount == 4 ? 2 : 3));
    EXPECT(extract(size, 0) == (programCount + 2) / 3 && extract(size, 1) == 0);
}

static void coherent() {
    int total = 0, i = 0;
    cfor (int k = 0; k < programIndex; k++)
        cif (k % 2 == 0) total++; else total += 10;
    cwhile (i < programIndex) i++;
#pragma unroll 2
    cdo i--; while (i > 0);
    EXPECT(total == (programIndex + 1) / 2 + programIndex / 2 * 10 && i == (programIndex == 0 ? -1 : 0));
    assume(hidden_zero == 0);
    if (programIndex > 0)
        assert(programIndex != hidden_zero);
}

export uniform int check() {
    ranges();
    tile_shape();
    one_lane_or_value_at_a_time();
    coherent();
    return failures;
}
