// One level of the reversible 5/3 lifting wavelet on 16-bit samples, mirrored at both ends.
// call: analyse(s, ints, ints + n, n)
static inline uniform int detailAt(const uniform int16 samples[], uniform int left, uniform int right) {
    return samples[left + 1] - (((uniform int)samples[left] + (uniform int)samples[right]) >> 1);
}

export void analyse(const uniform int16 samples[], uniform int smooth[], uniform int detail[], uniform int pairs) {
    const uniform int last = pairs - 1;

    // Predict each odd sample from its even neighbours.
    foreach (i = 0 ... last) {
        const int left = samples[2 * i], odd = samples[2 * i + 1], right = samples[2 * i + 2];
        smooth[i] = left;
        detail[i] = odd - ((left + right) >> 1);
    }
    smooth[last] = samples[2 * last];
    detail[last] = detailAt(samples, 2 * last, 2 * last);

    // Update each even sample from the details beside it.
    smooth[0] += (2 * detail[0] + 2) >> 2;
    foreach (i = 1 ... pairs) {
        smooth[i] += (detail[i - 1] + detail[i] + 2) >> 2;
    }
}
