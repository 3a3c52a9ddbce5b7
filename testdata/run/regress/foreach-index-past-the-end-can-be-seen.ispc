// A test of a foreach index against its bound must stay where the lanes past the end can be seen.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

export uniform int check() {
    uniform int * uniform cells = (uniform int * uniform)guarded_alloc(12);
    foreach (i = 0 ... 3) {
        int clamped = min(i, 2);
        cells[i] = rotate(clamped, 1);
    }
    if (cells[2] != 2) return 1;
    foreach (i = 0 ... 3) {
        unmasked {
            if (i < 3) cells[i] = 9;
        }
    }
    return cells[2] != 9 ? 2 : 0;
}
