// A compressed-sparse-row matrix times a vector, one row a lane, 0 to 15 entries a row.
// call: multiply(sorted, k, f, f + n, 4095, out, n / 4 + 1)
export void multiply(const uniform int rowStarts[], const uniform int columns[], const uniform float entries[],
                     const uniform float x[], uniform int columnMask, uniform float y[], uniform int rows) {
    foreach (row = 0 ... rows) {
        float sum = 0;
        for (int j = rowStarts[row]; j < rowStarts[row + 1]; j++)
            sum += entries[j] * x[columns[j] & columnMask];
        y[row] = sum;
    }
}
