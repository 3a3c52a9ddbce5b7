// Places keys on servers by jump consistent hashing, and counts those that move when the cluster grows.
// call: ints[0] = 1 + rebalance(k, ints + 16, n / 8 + 1, 100, 120)
static int jumpHash(uint64 key, int buckets) {
    int bucket = -1;
    int64 next = 0;
    while (next < buckets) {
        bucket = (int)next;
        key = key * 2862933555777941757ULL + 1;
        next = (int64)((bucket + 1) * ((double)(1ULL << 31) / (double)((key >> 33) + 1)));
    }
    return bucket;
}

export uniform int rebalance(const uniform int keys[], uniform int servers[], uniform int count, uniform int oldSize,
                             uniform int newSize) {
    int moved = 0;
    foreach (i = 0 ... count) {
        int before = jumpHash(keys[i], oldSize);
        int after = jumpHash(keys[i], newSize);
        servers[i] = after;
        if (before != after)
            moved++;
    }
    return reduce_add(moved);
}
