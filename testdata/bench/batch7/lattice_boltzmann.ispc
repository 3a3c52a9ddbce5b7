// One streaming and collision step of a D2Q9 lattice Boltzmann fluid, with one plane for each direction.
// call: flow(f, out, 130, n / 512 + 3, 0.9f)
static const uniform int stepX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const uniform int stepY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const uniform float weights[9] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                                         1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

export void flow(const uniform float before[], uniform float after[], uniform int width, uniform int height,
                 uniform float omega) {
    const uniform int plane = width * height;
    const uniform float kept = 1 - omega;
    for (uniform int y = 1; y < height - 1; y++) {
        const uniform int row = y * width;
        foreach (x = 1 ... width - 1) {
            float p[9];
            float density = 0;
            for (uniform int q = 0; q < 9; q++) {
                const uniform int from = q * plane + row - stepY[q] * width - stepX[q];
                p[q] = before[from + x];
                density += p[q];
            }
            float inverse = 1 / density;
            float ux = (p[1] + p[5] + p[8] - p[3] - p[6] - p[7]) * inverse;
            float uy = (p[2] + p[5] + p[6] - p[4] - p[7] - p[8]) * inverse;
            float base = 1 - 1.5f * (ux * ux + uy * uy);
            float relaxed = omega * density;
            for (uniform int q = 0; q < 9; q++) {
                float along = stepX[q] * ux + stepY[q] * uy;
                after[q * plane + row + x] = kept * p[q] + weights[q] * relaxed * (base + along * (3 + 4.5f * along));
            }
        }
    }
}
