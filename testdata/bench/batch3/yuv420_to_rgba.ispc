// Video frames from planar YUV 4:2:0 to packed RGBA, in fixed point.
// call: convert(b, b + 2 * n, b + 3 * n, (void *)ints, w, h)
static inline uint32 channel(int fixed) {
    return clamp((fixed + 128) >> 8, 0, 255);
}

export void convert(const uniform uint8 luma[], const uniform uint8 blue[], const uniform uint8 red[],
                    uniform uint32 rgba[], uniform int width, uniform int height) {
    uniform int chromaWidth = (width + 1) / 2;
    for (uniform int row = 0; row < height; row++) {
        foreach (x = 0 ... width) {
            int y = 298 * ((int)luma[row * width + x] - 16);
            int u = (int)blue[row / 2 * chromaWidth + x / 2] - 128;
            int v = (int)red[row / 2 * chromaWidth + x / 2] - 128;
            rgba[row * width + x] = channel(y + 409 * v) | channel(y - 100 * u - 208 * v) << 8 |
                                    channel(y + 516 * u) << 16 | 0xff000000u;
        }
    }
}
