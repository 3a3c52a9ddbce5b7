// The scalar access of a single active lane may have a narrow, negative index.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

export uniform int check() {
    uniform int * uniform end = (uniform int * uniform)guarded_alloc(4 * programCount) + programCount;
    int8 back = (int8)(end[-1 - programIndex] - 1 - programIndex);
    foreach_active (lane) end[back] = 7;
    return any(end[-1 - programIndex] != 7) ? 1 : 0;
}
