// Layer normalisation followed by GELU, a row at a time.
// call: normalize(f, f + n, f + 2 * n, out, h, w)
static inline float gelu(float x) {
    return x / (1 + exp(-1.5957691f * (x + 0.044715f * x * x * x)));
}

export void normalize(const uniform float input[], const uniform float gain[], const uniform float bias[],
                      uniform float output[], uniform int rows, uniform int columns) {
    for (uniform int row = 0; row < rows; row++) {
        uniform int start = row * columns;
        float sum = 0;
        foreach (i = 0 ... columns)
            sum += input[start + i];
        uniform float mean = reduce_add(sum) / columns;

        float squares = 0;
        foreach (i = 0 ... columns) {
            float deviation = input[start + i] - mean;
            squares += deviation * deviation;
        }
        uniform float scale = rsqrt(reduce_add(squares) / columns + 1e-5f);

        foreach (i = 0 ... columns)
            output[start + i] = gelu((input[start + i] - mean) * scale * gain[i] + bias[i]);
    }
}
