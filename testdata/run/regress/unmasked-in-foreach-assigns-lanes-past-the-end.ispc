// An unmasked assignment in a foreach also reaches the lanes that its last gang leaves idle.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

export uniform int check() {
    uniform int end = programCount + 1 + *((uniform int * uniform)guarded_alloc(4));
    int gangs = 0;
    foreach (i = 0 ... end) {
        unmasked { gangs++; }
    }
    return any(gangs != 2) ? 1 : 0;
}
