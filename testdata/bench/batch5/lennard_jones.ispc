// Lennard-Jones forces in a periodic unit box, from neighbour lists stored one slot after another.
// call: out[0] = forces(f, f + n, f + 2 * n, k, 16, n / 8 + 1, 0.05f, 0.45f, out + 16, out + 16 + n, out + 16 + 2 * n)
// outliers: 0.001
static inline float nearestImage(float delta) { return delta - round(delta); }

// A list entry holds an atom's number in its low 12 bits, and flags above them. Returns the potential energy.
export uniform float forces(const uniform float x[], const uniform float y[], const uniform float z[],
                            const uniform int neighbours[], uniform int slots, uniform int atoms, uniform float sigma,
                            uniform float cutoff, uniform float fx[], uniform float fy[], uniform float fz[]) {
    const uniform float sigma2 = sigma * sigma, cutoff2 = cutoff * cutoff;
    const uniform float softening = 0.5f * sigma2;
    float energy = 0;
    foreach (i = 0 ... atoms) {
        const float xi = x[i], yi = y[i], zi = z[i];
        float sumX = 0, sumY = 0, sumZ = 0;
        for (uniform int slot = 0; slot < slots; slot++) {
            const int j = neighbours[slot * atoms + i] & 0xFFF;
            const float dx = nearestImage(xi - x[j]);
            const float dy = nearestImage(yi - y[j]);
            const float dz = nearestImage(zi - z[j]);
            const float r2 = dx * dx + dy * dy + dz * dz;
            if (r2 < cutoff2 && j != i) {
                const float inverse = rcp(r2 + softening);
                const float s2 = sigma2 * inverse;
                const float s6 = s2 * s2 * s2;
                const float magnitude = 24 * s6 * (2 * s6 - 1) * inverse;
                sumX += magnitude * dx;
                sumY += magnitude * dy;
                sumZ += magnitude * dz;
                energy += 2 * s6 * (s6 - 1);
            }
        }
        fx[i] = sumX;
        fy[i] = sumY;
        fz[i] = sumZ;
    }
    return reduce_add(energy);
}
