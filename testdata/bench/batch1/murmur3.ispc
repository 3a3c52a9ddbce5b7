// MurmurHash3 of 16-byte keys, reduced to a bucket number.
// call: hashKeys((void *)b, 42, 100003, (void *)ints, n)
static inline uint32 rotateLeft(uint32 x, uniform int bits) {
    return (x << bits) | (x >> (32 - bits));
}

export void hashKeys(const uniform uint32 keys[], uniform uint32 seed, uniform uint32 bucketCount,
                     uniform uint32 buckets[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 hash = seed;
        for (uniform int word = 0; word < 4; word++) {
            uint32 block = keys[4 * i + word] * 0xcc9e2d51u;
            hash ^= rotateLeft(block, 15) * 0x1b873593u;
            hash = rotateLeft(hash, 13) * 5 + 0xe6546b64u;
        }
        hash ^= 16;
        hash = (hash ^ (hash >> 16)) * 0x85ebca6bu;
        hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
        buckets[i] = (hash ^ (hash >> 16)) % bucketCount;
    }
}
