// Quantizes weights to 8 bits in blocks, each with its own scale and minimum.
// call: quantize(f, bytes, out, out + n / 64 + 1, n / 64 + 1, 64)
// outliers: 0.001
export void quantize(const uniform float weights[], uniform uint8 levels[], uniform float scales[],
                     uniform float minimums[], uniform int blocks, uniform int blockSize) {
    for (uniform int block = 0; block < blocks; block++) {
        const uniform float *uniform src = weights + block * blockSize;
        uniform uint8 *uniform dst = levels + block * blockSize;

        float low = src[0], high = src[0];
        foreach (i = 0 ... blockSize) {
            const float weight = src[i];
            low = min(low, weight);
            high = max(high, weight);
        }
        const uniform float minimum = reduce_min(low);
        const uniform float range = reduce_max(high) - minimum;
        const uniform float inverse = range > 0 ? 255 / range : 0.0f;
        scales[block] = range * (1.0f / 255);
        minimums[block] = minimum;

        foreach (i = 0 ... blockSize) {
            dst[i] = (uint8)min((int)((src[i] - minimum) * inverse + 0.5f), 255);
        }
    }
}
