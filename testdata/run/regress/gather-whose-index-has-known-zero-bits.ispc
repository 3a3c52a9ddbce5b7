// Two indices leave a vector register together, and each must be cut from the pair whatever is known of its bits.
// targets: avx2-i32x8 avx2-i32x16 avx512skx-x16 neon-i32x4
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

noinline void pick(uniform int n, const uniform int keys[], const uniform float table[], uniform int out[]) {
    foreach (i = 1 ... n)
        out[i] = (int)min(table[(keys[(i + 250) & 255] & 255) * 4], 1000.0f);
}

export uniform int check() {
    uniform int * uniform keys = (uniform int * uniform)guarded_alloc(4 * 256);
    uniform float * uniform table = (uniform float * uniform)guarded_alloc(4 * 1024);
    uniform int * uniform out = (uniform int * uniform)guarded_alloc(4 * 160);
    for (uniform int k = 0; k < 256; k++) {
        keys[k] = 7919 * k;
        table[4 * k] = k;
    }
    pick(160, keys, table, out);
    for (uniform int k = 1; k < 160; k++)
        if (out[k] != (keys[(k + 250) & 255] & 255)) return k;
    return 0;
}
