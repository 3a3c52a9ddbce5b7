// Membership tests in a Bloom filter: a 64-bit hash, and probes that stop at the first clear bit.
// call: contains((void *)b, 1 << 18, 4, k, bytes, n)
static inline uint64 splitMix(uint64 x) {
    x += 0x9e3779b97f4a7c15ull;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ull;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebull;
    return x ^ (x >> 31);
}

export void contains(const uniform uint32 bits[], uniform uint32 bitCount, uniform int probes,
                     const uniform int keys[], uniform uint8 found[], uniform int count) {
    foreach (i = 0 ... count) {
        uint64 hash = splitMix(keys[i]);
        uint32 position = (uint32)hash, stride = (uint32)(hash >> 32) | 1;
        bool present = true;
        for (int probe = 0; probe < probes; probe++) {
            uint32 bit = position & (bitCount - 1);
            if (((bits[bit / 32] >> (bit % 32)) & 1) == 0) {
                present = false;
                break;
            }
            position += stride;
        }
        found[i] = present ? 2 : 1;
    }
}
