// Mixes two 16-bit stereo streams with fixed-point gains for left and right, saturating.
// call: mixStereo(s, s + 2 * n, 26000, 19000, (void *)bytes, n)
static inline int16 saturate(int sample) {
    return clamp(sample, -32768, 32767);
}

export void mixStereo(const uniform int16 music[], const uniform int16 voice[], uniform int leftGain,
                      uniform int rightGain, uniform int16 mixed[], uniform int frames) {
    foreach (i = 0 ... frames) {
        mixed[2 * i] = saturate(music[2 * i] + ((voice[2 * i] * leftGain) >> 15));
        mixed[2 * i + 1] = saturate(music[2 * i + 1] + ((voice[2 * i + 1] * rightGain) >> 15));
    }
}
