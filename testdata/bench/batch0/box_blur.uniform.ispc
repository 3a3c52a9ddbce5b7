// box_blur with `uniform` written on the counters.
export void run(uniform int n, const uniform float f[], const uniform int k[], const uniform uint8 b[],
                uniform float out[], uniform uint8 bytes[]) {
    uniform int width = 256, height = n / 256, radius = 2 + (k[0] >> 30);
    foreach (y = radius ... height - radius, x = radius ... width - radius) {
        float sum = 0;
        for (uniform int dy = -radius; dy <= radius; dy++)
            for (uniform int dx = -radius; dx <= radius; dx++)
                sum += f[(y + dy) * width + x + dx];
        out[y * width + x] = sum / ((2 * radius + 1) * (2 * radius + 1));
    }
}
