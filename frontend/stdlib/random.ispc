// provides: RNGState seed_rng random frandom

// The generator is LFSR113, from P. L'Ecuyer, "Tables of maximally
// equidistributed combined LFSR generators", Mathematics of Computation 68 (1999).
struct RNGState {
    uint32 z1, z2, z3, z4;
};

// One step of a Tausworthe generator whose state is the top k bits of z.
#define TAUSWORTHE(z, k, q, s) z = ((z & (~0u << (32 - k))) << s) ^ (((z << q) ^ z) >> (k - s))

// Seeding gives the sequences that programs get from ispc.
#define GENERATOR(V) \
    static inline void seed_rng(V RNGState *uniform state, V uint32 seed) { \
        V uint32 halves_swapped = seed << 16 | seed >> 16; \
        state->z1 = seed; \
        state->z2 = seed ^ 0xbeeff00du; \
        state->z3 = halves_swapped; \
        state->z4 = (halves_swapped & 0x00ff00ffu) << 8 | (halves_swapped >> 8 & 0x00ff00ffu); \
    } \
    static inline V uint32 random(V RNGState *uniform state) { \
        TAUSWORTHE(state->z1, 31, 6, 18); \
        TAUSWORTHE(state->z2, 29, 2, 2); \
        TAUSWORTHE(state->z3, 28, 13, 7); \
        TAUSWORTHE(state->z4, 25, 3, 13); \
        return state->z1 ^ state->z2 ^ state->z3 ^ state->z4; \
    } \
    static inline V float frandom(V RNGState *uniform state) { \
        return __ir<V float>("bitcast", (random(state) & 0x007fffffu) | 0x3f800000u) - 1.f; \
    }

GENERATOR(uniform)
GENERATOR(varying)
