// A masked store of every eighth element must leave those between them alone.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline unmasked void mark(uniform int n, uniform int64 out[]) {
    foreach (i = 0 ... n) out[8 * i] = 1;
}

export uniform int check() {
    uniform int64 * uniform out = (uniform int64 * uniform)guarded_alloc(8 * 72);
    mark(9 + (uniform int)out[0], out);
    for (uniform int i = 0; i < 72; i++)
        if (out[i] != (i % 8 == 0 ? 1 : 0)) return 1;
    return 0;
}
