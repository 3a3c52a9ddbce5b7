// A finite impulse response filter with a run-time number of taps, written with care.
// call: fir(f, f + 2 * n, 31, out, n)
export void fir(const uniform float signal[], const uniform float taps[], uniform int tapCount,
                uniform float filtered[], uniform int count) {
    foreach (i = 0 ... count) {
        float sum = 0;
        for (uniform int t = 0; t < tapCount; t++)
            sum += taps[t] * signal[i + t];
        filtered[i] = sum;
    }
}
