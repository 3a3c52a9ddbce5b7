// Assigns strings of different lengths to shards by their 64-bit FNV-1a hashes.
// call: assignShards(text, sorted, n / 4 + 1, 37, ints)
static uint64 fnv1a(const uniform uint8 data[], int start, int end) {
    uint64 hash = 0xcbf29ce484222325ull;
    for (int i = start; i < end; i++) {
        hash ^= data[i];
        hash *= 0x100000001b3ull;
    }
    return hash;
}

// String i lies between offsets[i] and offsets[i + 1].
export void assignShards(const uniform uint8 data[], const uniform int offsets[], uniform int count, uniform int shards,
                         uniform int shardOf[]) {
    foreach (i = 0 ... count) {
        uint64 hash = fnv1a(data, offsets[i], offsets[i + 1]);
        uint32 folded = (uint32)(hash >> 32) ^ (uint32)hash;
        shardOf[i] = folded % shards;
    }
}
