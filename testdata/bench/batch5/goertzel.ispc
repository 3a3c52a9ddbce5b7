// The level in decibels of a set of tones in each frame of 16-bit audio, by Goertzel's algorithm.
// call: toneLevels(s, n / 256 + 1, 128, 300.0f / 8000, 125.0f / 8000, 24, out)
// tolerance: 0.01
export void toneLevels(const uniform int16 audio[], uniform int frames, uniform int frameLength,
                       uniform float firstFrequency, uniform float spacing, uniform int tones, uniform float levels[]) {
    const uniform float scale = 1.0f / (32768.0f * frameLength);
    // Each lane follows one tone, so that all lanes share each sample.
    foreach (tone = 0 ... tones) {
        const float omega = 2 * PI * (firstFrequency + spacing * tone);
        float sine, cosine;
        sincos(omega, &sine, &cosine);
        const float coefficient = 2 * cosine;
        for (uniform int frame = 0; frame < frames; frame++) {
            const uniform int16 *uniform samples = audio + frame * frameLength;
            float s1 = 0, s2 = 0;
            for (uniform int t = 0; t < frameLength; t++) {
                const float s0 = coefficient * s1 + (samples[t] * scale - s2);
                s2 = s1;
                s1 = s0;
            }
            const float re = s1 - s2 * cosine, im = s2 * sine;
            levels[frame * tones + tone] = 4.3429448f * log(re * re + im * im + 1e-9f);
        }
    }
}
