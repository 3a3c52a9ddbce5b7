// Eight bytes fill half a register, and the mask must be off for the other half even after it is spilled.
// targets: avx512skx-x8 avx512skx-x4 avx2-i32x8
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

noinline void reverse(uniform int n, uniform int k, const uniform int pair[], uniform double out[], const uniform int8 from[],
                      uniform int8 to[], const uniform int spaced[]) {
    double most = 50;
    foreach (i = k ... n) {
        if ((int8)((uint8)1 << (uint8)(from[i + k] & (int8)7)) == (int8)0) {
            most = max(most, 1.0d);
        } else {
            to[n - 1 - i] = (int8)spaced[(uint32)(5 * i + 6)];
            to[n - 1 - i] = from[i + 16];
            to[n - 1 - i] = (int8)pair[(spaced[5 * i + 3] / 8) & 1];
        }
    }
    out[0] = reduce_max(most);
}

export uniform int check() {
    uniform int pair[2] = {4, 9}, spaced[200];
    uniform int8 to[32];
    uniform double most[1];
    for (uniform int k = 0; k < 200; k++) spaced[k] = k;
    for (uniform int n = 8; n <= 32; n += 8) {
        uniform int8 * uniform from = (uniform int8 * uniform)guarded_alloc(n + 16);
        for (uniform int k = 0; k < n + 16; k++) from[k] = k;
        reverse(n, 0, pair, most, from, to, spaced);
        for (uniform int k = 0; k < n; k++)
            if (to[n - 1 - k] != pair[(5 * k + 3) / 8 & 1]) return k + 1;
    }
    return most[0] == 50 ? 0 : 100;
}
