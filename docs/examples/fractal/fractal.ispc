// Counts the steps that z = z*z + c takes to escape, for each pixel of a Julia set.
export void fractal(uniform int width, uniform int height, uniform int limit, uniform int steps[]) {
    uniform float pixel = 3.2f / width;
    for (uniform int row = 0; row < height; row++) {
        foreach (column = 0 ... width) {
            float x = (column - width / 2) * pixel;
            float y = (row - height / 2) * pixel;
            int n = 0;
            while (n < limit && x * x + y * y < 4) {
                float next_x = x * x - y * y - 0.79f;
                y = 2 * x * y + 0.15f;
                x = next_x;
                n++;
            }
            steps[row * width + column] = n;
        }
    }
}
