// Where C leaves the meaning open, programs written for ispc count on ispc's.
#include "../library/expect.isph"

struct Size { int width, height; };

static uniform int ticks = 0;
static uniform int tick() { return ++ticks; }

static uniform int doubled(uniform int n) {
    uniform int n = 2 * n;
    return n;
}

static void initialisers(const uniform Size &size) {
    if (size.width > 0) {
        const uniform int size = max(size.width, size.height);
        EXPECT(size == 4);
    }
    EXPECT(doubled(3) == 6);

    uniform int i = 2, rounds = 0;
    for (uniform int i = i; i < 5; i++)
        rounds++;
    EXPECT(rounds == 3 && i == 2);
    void *uniform self = &self;
    EXPECT(self == &self);
}

static void assignments() {
    uniform int a[4] = {0}, i = 0;
    a[i++] = i;
    a[i] = 5 + i++;
    EXPECT(a[0] == 1 && a[1] == 6 && a[2] == 0);
    a[tick()] = tick();
    a[ticks] = tick();
    EXPECT(a[1] == 2 && a[2] == 3 && a[3] == 0);

    uniform int packed[programCount], count[2] = {0, 0};
    packed[0] = 0;
    count[packed[0]] = packed_store_active(packed, programIndex + 1);
    EXPECT(count[0] == programCount);
}

static void addresses() {
    EXPECT(((const uniform int *uniform)&programIndex)[3] == 3 && *&programCount == programCount);
    uniform int a[] = {10, 20, 30};
    EXPECT(*(a + (programIndex % 2 + 0.75)) == 10 + programIndex % 2 * 10 && *(a + 2 - 1.5) == 20);
}

export uniform int check() {
    uniform Size size = {3 + hidden_zero, 4};
    initialisers(size);
    assignments();
    addresses();
    return failures;
}
