// Converts RGBA pixels to RGB565 with a 4x4 ordered dither.
// call: dither((const uint32_t *)b, (uint16_t *)bytes, w, h)
// Each row of the Bayer matrix is packed as four nibbles, so that a pixel's threshold is one shift away.
static const uniform uint32 bayerRows[4] = {0xA280, 0x6E4C, 0x91B3, 0x5D7F};

static inline uint32 quantise(uint32 channel, uint32 threshold, uniform int droppedBits) {
    return min(channel + (threshold >> (4 - droppedBits)), (uint32)255) >> droppedBits;
}

export void dither(const uniform uint32 rgba[], uniform uint16 rgb565[], uniform int width, uniform int height) {
    for (uniform int y = 0; y < height; y++) {
        const uniform uint32 *uniform src = rgba + y * width;
        uniform uint16 *uniform dst = rgb565 + y * width;
        const uniform uint32 thresholds = bayerRows[y & 3];
        foreach (x = 0 ... width) {
            const uint32 threshold = (thresholds >> ((x & 3) << 2)) & 15;
            const uint32 pixel = src[x];
            const uint32 red = quantise(pixel & 255, threshold, 3);
            const uint32 green = quantise((pixel >> 8) & 255, threshold, 2);
            const uint32 blue = quantise((pixel >> 16) & 255, threshold, 3);
            dst[x] = (uint16)((red << 11) | (green << 5) | blue);
        }
    }
}
