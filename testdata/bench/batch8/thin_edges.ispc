// Canny's non-maximum suppression and double threshold, on padded planes of 16-bit gradients.
// call: thin(s, s + 2 * n, s + 3 * n, bytes, w, h, 4000, 20000)
// The magnitudes have a border of one pixel. The result is 0, 128 (weak) or 255 (strong).
export void thin(const uniform int16 magnitude[], const uniform int16 gradientX[], const uniform int16 gradientY[],
                 uniform uint8 edges[], uniform int width, uniform int height, uniform int low, uniform int high) {
    const uniform int tan22 = 13573; // tan(22.5 degrees) in Q15
    const uniform int stride = width + 2;
    for (uniform int y = 0; y < height; y++) {
        const uniform int16 *uniform above = magnitude + y * stride;
        const uniform int16 *uniform middle = above + stride;
        const uniform int16 *uniform below = middle + stride;
        const uniform int row = y * width;
        foreach (x = 0 ... width) {
            int gx = gradientX[row + x], gy = gradientY[row + x];
            int ax = abs(gx), ay = abs(gy);
            bool horizontal = (ay << 15) < ax * tan22;
            bool vertical = (ax << 15) < ay * tan22;
            bool falling = (gx ^ gy) >= 0;

            int nw = above[x], north = above[x + 1], ne = above[x + 2];
            int west = middle[x], centre = middle[x + 1], east = middle[x + 2];
            int sw = below[x], south = below[x + 1], se = below[x + 2];
            int before = horizontal ? west : vertical ? north : falling ? nw : ne;
            int after = horizontal ? east : vertical ? south : falling ? se : sw;

            int level = centre >= high ? 255 : centre >= low ? 128 : 0;
            edges[row + x] = (uint8)(centre > before && centre >= after ? level : 0);
        }
    }
}
