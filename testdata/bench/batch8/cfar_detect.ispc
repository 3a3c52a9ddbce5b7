// A cell-averaging radar detector: marks samples whose power stands above the noise on both sides.
// call: detect((void *)f, out, bytes, n / 2 + 1, 2, 8, 2.0f)
// outliers: 0.001
struct Complex {
    float re, im;
};

static float power(Complex z) {
    return z.re * z.re + z.im * z.im;
}

static float noiseAround(const uniform Complex samples[], int count, int cell, int guard, int training) {
    float sum = 0;
    for (int j = guard + 1; j <= guard + training; j++) {
        sum += power(samples[(cell + j) % count]);
        sum += power(samples[(cell + count - j % count) % count]);
    }
    return sum / (2 * training);
}

export void detect(const uniform Complex samples[], uniform float decibels[], uniform uint8 hits[], uniform int count,
                   uniform int guard, uniform int training, uniform float factor) {
    foreach (i = 0 ... count) {
        float signal = power(samples[i]);
        float noise = noiseAround(samples, count, i, guard, training);
        if (signal > factor * noise) {
            hits[i] = 1;
            decibels[i] = 10 * log(signal / noise) / log(10.0f);
        } else {
            hits[i] = 0;
            decibels[i] = 0;
        }
    }
}
