// A Metropolis update of one colour of a checkerboard Ising lattice. Returns how many spins flipped.
// call: ints[0] = 1 + sweep(b, b + n, bytes, w, h, 0.172f, 12345)
// A spin is the low bit of a byte. The other colour's plane has a border of one site.
static inline uint32 randomBits(uint32 site, uniform uint32 seed) {
    uint32 x = site * 0x9e3779b9u + seed;
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// boltzmann is exp(-4J / kT).
export uniform int sweep(const uniform uint8 spins[], const uniform uint8 others[], uniform uint8 updated[],
                         uniform int width, uniform int height, uniform float boltzmann, uniform uint32 seed) {
    const uniform int certain = 1 << 24;
    const uniform int chanceOfThree = (uniform int)(boltzmann * certain);
    const uniform int chanceOfFour = (uniform int)(boltzmann * boltzmann * certain);
    const uniform int stride = width + 2;
    int flips = 0;
    for (uniform int y = 0; y < height; y++) {
        const uniform uint8 *uniform level = others + (y + 1) * stride + 1;
        const uniform uint8 *uniform above = level - stride;
        const uniform uint8 *uniform below = level + stride;
        const uniform uint8 *uniform beside = level + ((y & 1) != 0 ? 1 : -1);
        const uniform int row = y * width;
        foreach (x = 0 ... width) {
            int spin = spins[row + x] & 1;
            int up = (above[x] & 1) + (below[x] & 1) + (level[x] & 1) + (beside[x] & 1);
            int aligned = spin != 0 ? up : 4 - up;
            int chance = aligned == 4 ? chanceOfFour : aligned == 3 ? chanceOfThree : certain;
            int flip = (int)(randomBits(row + x, seed) >> 8) < chance ? 1 : 0;
            updated[row + x] = (uint8)(spin ^ flip);
            flips += flip;
        }
    }
    return (uniform int)reduce_add(flips);
}
