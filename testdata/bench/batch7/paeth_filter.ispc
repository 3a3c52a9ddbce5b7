// PNG's Paeth filter on the rows of an RGBA image, with each row's cost for choosing a filter.
// The source has one extra row above the first.
// call: filterRows(b, bytes, ints, 4 * w, h)
static inline int predict(int left, int above, int corner) {
    int toLeft = abs(above - corner);
    int toAbove = abs(left - corner);
    int toCorner = abs(left + above - 2 * corner);
    int other = toAbove <= toCorner ? above : corner;
    return toLeft <= min(toAbove, toCorner) ? left : other;
}

export void filterRows(const uniform uint8 src[], uniform uint8 dst[], uniform int costs[], uniform int rowBytes,
                       uniform int rows) {
    for (uniform int y = 0; y < rows; y++) {
        const uniform uint8 *uniform previous = src + y * rowBytes;
        const uniform uint8 *uniform current = previous + rowBytes;
        uniform uint8 *uniform filtered = dst + y * rowBytes;
        int cost = 0;
        // The first pixel has nothing to its left.
        foreach (i = 0 ... 4) {
            int residual = ((int)current[i] - (int)previous[i]) & 255;
            filtered[i] = (uint8)residual;
            cost += min(residual, 256 - residual);
        }
        foreach (i = 4 ... rowBytes) {
            int residual = ((int)current[i] - predict(current[i - 4], previous[i], previous[i - 4])) & 255;
            filtered[i] = (uint8)residual;
            cost += min(residual, 256 - residual);
        }
        costs[y] = (uniform int)reduce_add(cost);
    }
}
