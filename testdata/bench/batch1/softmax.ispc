// Softmax of each row of a matrix: three short passes and two reductions a row.
// call: softmax(f, out, h, w)
export void softmax(const uniform float logits[], uniform float probabilities[], uniform int rows, uniform int columns) {
    for (uniform int row = 0; row < rows; row++) {
        const uniform float *uniform x = logits + row * columns;
        uniform float *uniform y = probabilities + row * columns;

        float largest = -1e30f;
        foreach (i = 0 ... columns)
            largest = max(largest, x[i]);
        uniform float shift = reduce_max(largest);

        float sum = 0;
        foreach (i = 0 ... columns) {
            float e = exp(x[i] - shift);
            y[i] = e;
            sum += e;
        }
        uniform float scale = 1.0f / reduce_add(sum);

        foreach (i = 0 ... columns)
            y[i] *= scale;
    }
}
