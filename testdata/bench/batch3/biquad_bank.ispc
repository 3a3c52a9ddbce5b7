// A recursive low-pass filter on many interleaved channels, one channel a lane, written with care.
// call: filter(f, out, w, h, 0.0675f, 0.135f, 0.0675f, -1.143f, 0.4128f)
export void filter(const uniform float input[], uniform float output[], uniform int channels, uniform int frames,
                   uniform float b0, uniform float b1, uniform float b2, uniform float a1, uniform float a2) {
    foreach (channel = 0 ... channels) {
        float z1 = 0, z2 = 0;
        for (uniform int frame = 0; frame < frames; frame++) {
            float x = input[frame * channels + channel];
            float y = b0 * x + z1;
            z1 = b1 * x - a1 * y + z2;
            z2 = b2 * x - a2 * y;
            output[frame * channels + channel] = y;
        }
    }
}
