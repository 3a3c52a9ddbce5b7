// An edge-preserving 5x5 bilateral filter on a padded float image.
// call: smooth(f, out, w + 4, h / 4 + 5, 1.5f, 0.2f)
export void smooth(const uniform float src[], uniform float dst[], uniform int width, uniform int height,
                   uniform float spatialSigma, uniform float rangeSigma) {
    foreach (y = 2 ... height - 2, x = 2 ... width - 2) {
        float centre = src[y * width + x];
        float sum = 0, total = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                float value = src[(y + dy) * width + x + dx];
                float weight = exp(-(dx * dx + dy * dy) / (2 * spatialSigma * spatialSigma) -
                                   (value - centre) * (value - centre) / (2 * rangeSigma * rangeSigma));
                sum += weight * value;
                total += weight;
            }
        }
        dst[y * width + x] = sum / total;
    }
}
