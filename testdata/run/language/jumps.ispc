// switch, goto, break, continue and return take each lane where C would, in and out of unmasked blocks too.
#include "../library/expect.isph"

#define FALLS_THROUGH(rate)                                \
    static noinline rate int falls_through(rate int x) {   \
        rate int trail = 0;                                \
        switch (x) {                                       \
            rate int spare;                                \
        case 0:                                            \
            spare = 1;                                     \
            trail = spare;                                 \
        default:                                           \
            spare = 2;                                     \
            trail = 10 * trail + spare;                    \
            if (x == 4)                                    \
                break;                                     \
        case 1:                                            \
        case 2:                                            \
            return 10 * trail + 3;                         \
        case 3:;                                           \
        }                                                  \
        return -trail;                                     \
    }                                                      \
    static noinline rate int breaks_out(rate int x) {      \
        rate int trail = 0;                                \
        switch (x) {                                       \
        case 0:                                            \
            trail = 1;                                     \
        case 1: {                                          \
            trail = 10 * trail + 2;                        \
            x = 4;                                         \
            break;                                         \
        }                                                  \
        case 2:                                            \
        default:                                           \
            trail = 3;                                     \
        case 3:                                            \
            trail = 10 * trail + 4;                        \
            break;                                         \
        case 4:                                            \
            trail = 10 * trail + 5;                        \
        }                                                  \
        return trail;                                      \
    }                                                      \
    static noinline rate int duffs_device(rate int n) {    \
        rate int steps = 0, rounds = (n + 2) / 3;          \
        switch (n % 3) {                                   \
        case 0:                                            \
            do {                                           \
                steps++;                                   \
            case 2:                                        \
                steps++;                                   \
            case 1:                                        \
                steps++;                                   \
            } while (--rounds > 0);                        \
        }                                                  \
        return steps;                                      \
    }
FALLS_THROUGH(uniform)
FALLS_THROUGH(varying)

static noinline uniform int wander(uniform int start) {
    uniform int trail = 0, i = 7;
    if (start == 1)
        goto in_loop;
    if (start == 2)
        goto in_else;
again:
    for (i = 0; i < 2; i++) {
        trail = 10 * trail + 1;
    in_loop:
        trail = 10 * trail + 2;
        if (trail > 1000)
            goto done;
    }
    if (start == 0) {
        trail = -1;
    } else {
        trail = 10 * trail + 3;
    in_else:
        trail = 10 * trail + 4;
        goto again;
    }
done:
    return trail;
}

// Lanes that have broken out wait while the others jump about.
static noinline int jumps_after_a_break() {
    int visits = 0;
    uniform int retries = 0;
    for (uniform int i = 0; i < 4; i++) {
        if (i > programIndex)
            break;
    retry:
        visits++;
        if (++retries % 2 == 1)
            goto retry;
    }
    return visits;
}

static noinline int returns_unmasked(int x) {
    if (x == 0)
        return -1;
    unmasked {
        if (programIndex % 2 == 0)
            return 100 + programIndex;
    }
    return 7;
}

static noinline uniform int count_all_lanes() {
    unmasked { return popcnt(lanemask()); }
}

static void unmasked_blocks() {
    EXPECT(returns_unmasked(programIndex) == (programIndex == 0 ? -1 : programIndex % 2 == 0 ? 100 + programIndex : 7));
    int laps = 0;
    for (uniform int i = 0; i < 5; i++) {
        unmasked {
            if (i == 1)
                continue;
            if (i == 3)
                break;
        }
        laps++;
    }
    EXPECT(laps == 2);
    if (programIndex == hidden_zero) {
        bool active = __mask;
        unmasked { int flags = 0; }
        flags = active ? -1 : 0;
        EXPECT(extract(flags, 0) == -1 && extract(flags, 1) == 0 && count_all_lanes() == programCount);
    }
}

export uniform int check() {
    const uniform int trails[] = {123, 3, 3, 0, -2, 23}, broken[] = {12, 2, 34, 4, 5, 34};
    for (uniform int x = 0; x < 6; x++) {
        int mine = (x + programIndex) % 6;
        EXPECT(falls_through(x) == trails[x] && falls_through(mine) == trails[mine]);
        EXPECT(breaks_out(x) == broken[x] && breaks_out(mine) == broken[mine]);
        EXPECT(duffs_device(x + 1) == x + 1 && duffs_device(mine + 1) == mine + 1);
    }
    EXPECT(wander(0) == 1212 && wander(1) == 23412 && wander(2) == 41212);
    EXPECT(jumps_after_a_break() == 2 * min(programIndex + 1, 4));
    unmasked_blocks();
    return failures;
}
