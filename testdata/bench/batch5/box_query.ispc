// Lists the rectangles, stored as columns, that overlap each of a few query windows.
// call: overlaps(f, f + n, f + 2 * n, f + 3 * n, n, 0.0625f, f + 4 * n, 3, 0.25f, ints, ints + 16)
// Query q's hits lie in order between hits[starts[q]] and hits[starts[q + 1]].
export void overlaps(const uniform float centreX[], const uniform float centreY[], const uniform float halfWidth[],
                     const uniform float halfHeight[], uniform int count, uniform float extentScale,
                     const uniform float queryCentres[], uniform int queries, uniform float queryHalfSide,
                     uniform int starts[], uniform int hits[]) {
    uniform int total = 0;
    for (uniform int q = 0; q < queries; q++) {
        const uniform float qx = queryCentres[2 * q], qy = queryCentres[2 * q + 1];
        starts[q] = total;
        foreach (i = 0 ... count) {
            const float gapX = abs(centreX[i] - qx) - extentScale * halfWidth[i];
            const float gapY = abs(centreY[i] - qy) - extentScale * halfHeight[i];
            if (max(gapX, gapY) <= queryHalfSide)
                total += packed_store_active(&hits[total], i);
        }
    }
    starts[queries] = total;
}
