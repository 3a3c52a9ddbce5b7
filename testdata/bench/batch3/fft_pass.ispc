// One radix-2 pass of a Stockham FFT over interleaved complex numbers.
// call: butterflies((void *)f, (void *)(f + 2 * n), (void *)out, (w + 1) / 2, h)
struct Complex {
    float re, im;
};

static inline Complex multiply(Complex a, Complex b) {
    Complex product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

export void butterflies(const uniform Complex x[], const uniform Complex twiddles[], uniform Complex y[],
                        uniform int span, uniform int groups) {
    for (uniform int group = 0; group < groups; group++) {
        foreach (j = 0 ... span) {
            Complex a = x[group * span + j];
            Complex b = multiply(x[(group + groups) * span + j], twiddles[j]);
            int at = 2 * group * span + j;
            y[at].re = a.re + b.re;
            y[at].im = a.im + b.im;
            y[at + span].re = a.re - b.re;
            y[at + span].im = a.im - b.im;
        }
    }
}
