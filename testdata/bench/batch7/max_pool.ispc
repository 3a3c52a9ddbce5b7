// 3x3 max pooling with stride 2 and padding 1 on square feature maps, keeping each winner's position.
// call: maxPool(f, out, ints, n / 784 + 1, 28)
export void maxPool(const uniform float input[], uniform float output[], uniform int winners[], uniform int channels,
                    uniform int side) {
    int pooled = (side + 1) / 2;
    foreach (i = 0 ... channels * ((side + 1) / 2) * ((side + 1) / 2)) {
        int column = i % pooled;
        int row = i / pooled % pooled;
        int channel = i / (pooled * pooled);

        float best = -1e30f;
        int winner = -1;
        for (int ky = 0; ky < 3; ky++) {
            for (int kx = 0; kx < 3; kx++) {
                int y = 2 * row + ky - 1;
                int x = 2 * column + kx - 1;
                if (y < 0 || y >= side || x < 0 || x >= side)
                    continue;
                float value = input[(channel * side + y) * side + x];
                if (value > best) {
                    best = value;
                    winner = y * side + x;
                }
            }
        }
        output[i] = best;
        winners[i] = winner;
    }
}
