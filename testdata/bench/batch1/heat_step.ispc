// One explicit step of the heat equation on a grid with a one-cell halo, written with care.
// call: diffuse(f, out, w + 2, h + 2, 0.2f)
export void diffuse(const uniform float current[], uniform float next[], uniform int width, uniform int height,
                    uniform float alpha) {
    for (uniform int y = 1; y < height - 1; y++) {
        foreach (x = 1 ... width - 1) {
            int at = y * width + x;
            float centre = current[at];
            float around = current[at - 1] + current[at + 1] + current[at - width] + current[at + width];
            next[at] = centre + alpha * (around - 4 * centre);
        }
    }
}
