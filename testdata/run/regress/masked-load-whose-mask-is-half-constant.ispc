// A masked load must skip a register's worth of lanes that are known to be inactive.
// targets: avx2-i32x16
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline unmasked void copy_large(uniform float to[], const uniform double keys[], const uniform float from[]) {
    foreach (i = 0 ... 3)
        for (int round = 0; round < 3; round++)
            if (!((float)keys[3 * i] < 1.0f)) to[i] = from[i];
}

export uniform int check() {
    uniform double * uniform keys = (uniform double * uniform)guarded_alloc(72);
    uniform float * uniform from = (uniform float * uniform)guarded_alloc(12);
    uniform float * uniform to = (uniform float * uniform)guarded_alloc(12);
    keys[3] = from[1] = from[2] = 5;
    copy_large(to, keys, from);
    return to[1] == 5 && to[2] == 0 ? 0 : 1;
}
