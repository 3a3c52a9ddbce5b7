// SipHash-1-3 of 64-bit identifiers under one 128-bit key.
// call: hashAll((void *)b, (void *)bytes, 0x0706050403020100ull, 0x0f0e0d0c0b0a0908ull, n)
static inline uint64 rotateLeft(uint64 x, uniform int bits) {
    return (x << bits) | (x >> (64 - bits));
}

static inline void sipRound(uint64 &v0, uint64 &v1, uint64 &v2, uint64 &v3) {
    v0 += v1;
    v2 += v3;
    v1 = rotateLeft(v1, 13) ^ v0;
    v3 = rotateLeft(v3, 16) ^ v2;
    v0 = rotateLeft(v0, 32) + v3;
    v2 += v1;
    v1 = rotateLeft(v1, 17) ^ v2;
    v3 = rotateLeft(v3, 21) ^ v0;
    v2 = rotateLeft(v2, 32);
}

export void hashAll(const uniform uint64 identifiers[], uniform uint64 hashes[], uniform uint64 key0,
                    uniform uint64 key1, uniform int count) {
    const uniform uint64 start0 = key0 ^ 0x736f6d6570736575ull, start1 = key1 ^ 0x646f72616e646f6dull;
    const uniform uint64 start2 = key0 ^ 0x6c7967656e657261ull, start3 = key1 ^ 0x7465646279746573ull;
    const uniform uint64 lengthBlock = 0x0800000000000000ull;
    foreach (i = 0 ... count) {
        const uint64 message = identifiers[i];
        uint64 v0 = start0, v1 = start1, v2 = start2, v3 = start3 ^ message;
        sipRound(v0, v1, v2, v3);
        v0 ^= message;
        v3 ^= lengthBlock;
        sipRound(v0, v1, v2, v3);
        v0 ^= lengthBlock;
        v2 ^= 0xff;
        for (uniform int pass = 0; pass < 3; pass++)
            sipRound(v0, v1, v2, v3);
        hashes[i] = v0 ^ v1 ^ v2 ^ v3;
    }
}
