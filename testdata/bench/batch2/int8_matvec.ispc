// A quantised matrix times a vector: 8-bit products summed in 32 bits, one reduction a row.
// call: multiply((void *)b, b + n, f, out, h, w)
export void multiply(const uniform int8 weights[], const uniform uint8 activations[], const uniform float scales[],
                     uniform float result[], uniform int rows, uniform int columns) {
    for (uniform int row = 0; row < rows; row++) {
        int sum = 0;
        foreach (i = 0 ... columns)
            sum += (int)weights[row * columns + i] * (int)activations[i];
        result[row] = scales[row] * (uniform int)reduce_add(sum);
    }
}
