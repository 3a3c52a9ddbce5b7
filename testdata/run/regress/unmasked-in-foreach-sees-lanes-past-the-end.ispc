// An unmasked block in a foreach sees the old value in the lanes that its last gang leaves idle.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline void count(uniform int end, uniform int out[]) {
    int gangs = 0;
    foreach (i = 0 ... end) {
        gangs++;
        unmasked { out[programIndex] = gangs; }
    }
}

export uniform int check() {
    uniform int * uniform out = (uniform int * uniform)guarded_alloc(4 * programCount);
    count(programCount + 1 + out[0], out);
    return any(out[programIndex] != (programIndex == 0 ? 2 : 1)) ? 1 : 0;
}
