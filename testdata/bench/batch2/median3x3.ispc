// A 3x3 median filter on bytes, by a sorting network over a local array.
// call: median(b, bytes, w + 2, h + 2)
static inline void order(uint8 &a, uint8 &b) {
    uint8 low = min(a, b);
    b = max(a, b);
    a = low;
}

export void median(const uniform uint8 src[], uniform uint8 dst[], uniform int width, uniform int height) {
    foreach (y = 1 ... height - 1, x = 1 ... width - 1) {
        uint8 v[9];
        for (uniform int row = 0; row < 3; row++) {
            for (uniform int column = 0; column < 3; column++)
                v[3 * row + column] = src[(y + row - 1) * width + x + column - 1];
            order(v[3 * row], v[3 * row + 1]);
            order(v[3 * row + 1], v[3 * row + 2]);
            order(v[3 * row], v[3 * row + 1]);
        }
        uint8 low = max(max(v[0], v[3]), v[6]);
        uint8 high = min(min(v[2], v[5]), v[8]);
        order(v[1], v[4]);
        uint8 middle = max(v[1], min(v[4], v[7]));
        order(low, middle);
        dst[y * width + x] = max(low, min(middle, high));
    }
}
