// Dot product: one accumulator makes it latency-bound.
// tolerance: 0.01
export void run(uniform int n, const uniform float f[], const uniform int k[], const uniform uint8 b[],
                uniform float out[], uniform uint8 bytes[]) {
    float sum = 0;
    foreach (i = 0 ... n)
        sum += f[i] * f[n + i];
    out[0] = reduce_add(sum);
}
