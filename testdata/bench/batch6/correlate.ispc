// Correlation with a short pattern, added up in the output array itself.
// call: correlate(f, f + n, 16, out, n / 4 + 1)
export void correlate(const uniform float signal[], const uniform float pattern[], uniform int length,
                      uniform float scores[], uniform int count) {
    foreach (i = 0 ... count) {
        scores[i] = 0;
        for (uniform int j = 0; j < length; j++)
            scores[i] += signal[i + j] * pattern[j];
    }
}
