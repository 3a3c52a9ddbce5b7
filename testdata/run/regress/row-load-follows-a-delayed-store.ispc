// A load must not move up past the place to which an earlier store of the same element moves down.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline int update(uniform int cells[], int j) {
    cells[3 * j] = 5;
    int third = cells[3 * j + 2];
    cells[3 * j + 1] = 6;
    return third + cells[3 * j];
}

export uniform int check() {
    uniform int * uniform cells = (uniform int * uniform)guarded_alloc(12 * programCount);
    return any(update(cells, programIndex + cells[programIndex]) != 5) ? 1 : 0;
}
