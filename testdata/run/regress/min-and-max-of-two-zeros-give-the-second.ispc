// min(a, b) is a < b ? a : b, so of two zeros it gives the second, even where that is a constant.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

export uniform int check() {
    uniform float * uniform zeros = (uniform float * uniform)guarded_alloc(4 * programCount);
    uniform unsigned int sign = 0x80000000;
    if (any(intbits(max(zeros[programIndex], -0.0f)) != sign)) return 1;
    if (any(intbits(min(-zeros[programIndex], 0.0f)) != 0)) return 2;
    if (intbits(max(zeros[0], -0.0f)) != sign) return 3;
    if (intbits(min((uniform double)-zeros[0], 0.0d)) != 0) return 4;
    return any(intbits(min((float16)-zeros[programIndex], 0.0f16)) != 0) ? 5 : 0;
}
