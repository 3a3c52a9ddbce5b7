// A last step that overlaps the one before also runs for indices below its own range.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

static noinline unmasked void mark_border(uniform float out[]) {
    foreach (i = 0 ... 70) out[i] = i + 7 < 70 ? 1.0f : 2.0f;
}

export uniform int check() {
    uniform float * uniform out = (uniform float * uniform)guarded_alloc(4 * 70);
    mark_border(out);
    return out[62] == 1 && out[63] == 2 ? 0 : 1;
}
