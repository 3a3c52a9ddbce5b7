// Sobel edge magnitude of an 8-bit image, clamping coordinates at the border.
// call: sobel(b, bytes, w, h)
static inline int pixel(const uniform uint8 image[], uniform int width, uniform int height, int x, int y) {
    return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

export void sobel(const uniform uint8 src[], uniform uint8 dst[], uniform int width, uniform int height) {
    foreach (y = 0 ... height, x = 0 ... width) {
        int nw = pixel(src, width, height, x - 1, y - 1), ne = pixel(src, width, height, x + 1, y - 1);
        int sw = pixel(src, width, height, x - 1, y + 1), se = pixel(src, width, height, x + 1, y + 1);
        int north = pixel(src, width, height, x, y - 1), south = pixel(src, width, height, x, y + 1);
        int west = pixel(src, width, height, x - 1, y), east = pixel(src, width, height, x + 1, y);
        int gx = ne + 2 * east + se - nw - 2 * west - sw;
        int gy = sw + 2 * south + se - nw - 2 * north - ne;
        dst[y * width + x] = min((abs(gx) + abs(gy)) >> 2, 255);
    }
}
