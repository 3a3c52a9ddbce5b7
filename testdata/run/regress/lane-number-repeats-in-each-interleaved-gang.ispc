// An index made from programIndex starts again in each gang, and one made from the foreach index does not.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static const uniform int squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

static noinline unmasked void mix(uniform int n, uniform int out[], const uniform int from[]) {
    foreach (i = 0 ... n)
        out[i] = squares[programIndex >> 3] + 100 * from[i >> 3];
}

export uniform int check() {
    uniform int n = 256;
    uniform int * uniform from = (uniform int * uniform)guarded_alloc(n / 2);
    uniform int * uniform out = (uniform int * uniform)guarded_alloc(4 * n);
    for (uniform int i = 0; i < n / 8; i++) from[i] = i;
    mix(n, out, from);
    for (uniform int i = 0; i < n; i++)
        if (out[i] != squares[i % programCount >> 3] + 100 * (i >> 3)) return 1;
    return 0;
}
