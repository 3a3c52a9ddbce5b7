// The next mip level of a 16-bit height map: each pixel is the rounded mean of four.
// call: halve((void *)s, (void *)bytes, w, h)
export void halve(const uniform uint16 src[], uniform uint16 dst[], uniform int width, uniform int height) {
    for (uniform int y = 0; y < height; y++) {
        const uniform uint16 *uniform upper = src + 2 * y * 2 * width;
        const uniform uint16 *uniform lower = upper + 2 * width;
        foreach (x = 0 ... width) {
            uint32 sum = (uint32)upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1];
            dst[y * width + x] = (sum + 2) / 4;
        }
    }
}
