// A masked gather that no lane reaches must not fault, even if its set-up leaves the loop.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

// The unused parameter keeps the registers as they were when this faulted.
noinline void update(uniform int n, uniform int k, const uniform int unused[], const uniform double source[],
                     const uniform int counts[], uniform int sums[], uniform int ones[], uniform double copies[],
                     const uniform int choices[], uniform double picked[]) {
    uniform double table[32];
    for (uniform int j = 0; j < 32; j++) table[j] = source[j];
    foreach (i = k ... n) {
        double third = source[2];
        if (table[1] / -0.0d >= (double)programIndex) {
            for (int round = 0; round < 7; round++)
                for (int j = 0; j < (counts[0] & 2); j++)
                    sums[3 * (n - 1 - i)] = (uint32)sums[3 * (n - 1 - i)] + (uint32)counts[0];
        }
        ones[i] = 1;
        copies[i] = third;
    }
    picked[programIndex] = table[choices[programIndex] & 31];
}

export uniform int check() {
    uniform double * uniform source = (uniform double * uniform)guarded_alloc(8 * 32);
    uniform int * uniform counts = (uniform int * uniform)guarded_alloc(4 * 64);
    uniform int * uniform sums = (uniform int * uniform)guarded_alloc(4 * 3 * 87);
    uniform int * uniform ones = (uniform int * uniform)guarded_alloc(4 * 87);
    uniform double * uniform copies = (uniform double * uniform)guarded_alloc(8 * 87);
    uniform double * uniform picked = (uniform double * uniform)guarded_alloc(8 * 64);
    counts[0] = 2;
    for (uniform int sign = -1; sign < 2; sign += 2) {
        source[1] = sign;
        update(87, 3, counts, source, counts, sums, ones, copies, counts, picked);
    }
    return sums[0] != 28 || ones[86] != 1 ? 1 : 0;
}
