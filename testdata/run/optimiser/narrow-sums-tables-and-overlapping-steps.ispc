// Sums of bytes and of products, totals reduced in the loop, byte tables and overlapping last
// steps must give a scalar loop's results at every length, also in place.
// targets: avx2-i32x8 sse4.2-i32x4 avx1-i32x8 avx512skx-x16 neon-i32x4
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline uniform int distance(const uniform uint8 a[], const uniform uint8 b[], uniform int n) {
    int sum = 0;
    foreach (i = 0 ... n) sum += abs((int)a[i] - (int)b[i]);
    return reduce_add(sum);
}

static noinline uniform int product(const uniform uint8 a[], const uniform int8 b[], uniform int n) {
    int sum = 1;
    foreach (i = 0 ... n) sum += (int)a[i] * (int)b[i];
    return reduce_add(sum) - programCount;
}

static noinline uniform int firstLane(const uniform uint8 a[], uniform int n) {
    int sum = 0;
    foreach (i = 0 ... n) sum += a[i];
    return extract(sum, 0);
}

static noinline uniform int countLarge(const uniform uint8 a[], uniform int n) {
    uniform int count = 3;
    foreach (i = 0 ... n) count += reduce_add(a[i] > 100 ? 1 : 0);
    return count - 3;
}

static noinline void translate(const uniform uint8 from[], uniform uint8 to[], const uniform uint8 table[], uniform int n) {
    foreach (i = 0 ... n) to[i] = table[from[i]];
}

export uniform int check() {
    uniform uint8 * uniform table = (uniform uint8 * uniform)guarded_alloc(256);
    for (uniform int k = 0; k < 256; k++) table[k] = 37 * k + 11;
    for (uniform int n = 1; n < 300; n += 1 + n / 12) {
        uniform uint8 * uniform a = (uniform uint8 * uniform)guarded_alloc(n);
        uniform uint8 * uniform b = (uniform uint8 * uniform)guarded_alloc(n);
        uniform int far = 0, dot = 0, first = 0, large = 0;
        for (uniform int k = 0; k < n; k++) {
            a[k] = 113 * k + n;
            b[k] = 59 * k * k + 128;
            far += abs((uniform int)a[k] - (uniform int)b[k]);
            dot += (uniform int)a[k] * (uniform int8)b[k];
            first += k % programCount == 0 ? (uniform int)a[k] : 0;
            large += a[k] > 100 ? 1 : 0;
        }
        if (distance(a, b, n) != far || product(a, (uniform int8 * uniform)b, n) != dot) return 1;
        if (firstLane(a, n) != first || countLarge(a, n) != large) return 2;
        translate(a, b, table, n);
        translate(a, a, table, n);
        for (uniform int k = 0; k < n; k++)
            if (b[k] != table[(uniform uint8)(113 * k + n)] || a[k] != b[k]) return 3;
    }
    return 0;
}
