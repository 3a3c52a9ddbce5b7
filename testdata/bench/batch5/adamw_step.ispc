// One AdamW update of a tensor of weights, with the gradient clipped by its norm.
// call: adamw(f, f + n, f + 2 * n, f + 3 * n, out, out + n, out + 2 * n, n, 10, 0.01f, 0.1f, 5.0f)
static inline uniform float norm(const uniform float values[], uniform int count) {
    float squares = 0;
    foreach (i = 0 ... count) {
        squares += values[i] * values[i];
    }
    return sqrt(reduce_add(squares));
}

export void adamw(const uniform float weights[], const uniform float gradient[], const uniform float mean[],
                  const uniform float variance[], uniform float newWeights[], uniform float newMean[],
                  uniform float newVariance[], uniform int count, uniform int step, uniform float rate,
                  uniform float decay, uniform float maxNorm) {
    const uniform float beta1 = 0.9f, beta2 = 0.999f, epsilon = 1e-8f;
    const uniform float clip = min(1.0f, maxNorm / (norm(gradient, count) + 1e-6f));
    const uniform float stepSize = rate / (1 - pow(beta1, (uniform float)step));
    const uniform float correction = 1 / (1 - pow(beta2, (uniform float)step));
    const uniform float keep = 1 - rate * decay;
    foreach (i = 0 ... count) {
        const float g = gradient[i] * clip;
        const float m = beta1 * mean[i] + (1 - beta1) * g;
        const float v = beta2 * variance[i] + (1 - beta2) * g * g;
        newWeights[i] = keep * weights[i] - stepSize * m * rsqrt(v * correction + epsilon);
        newMean[i] = m;
        newVariance[i] = v;
    }
}
