// A 5 by 5 Gaussian blur in C style, which skips the pixels outside the image.
// call: blur(f, out, w, h)
export void blur(const uniform float input[], uniform float output[], uniform int width, uniform int height) {
    const uniform float weights[5] = {0.06f, 0.24f, 0.4f, 0.24f, 0.06f};
    foreach (y = 0 ... height, x = 0 ... width) {
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -2; dx <= 2; dx++) {
                int row = y + dy, column = x + dx;
                if (column >= 0 && column < width && row >= 0 && row < height)
                    sum += weights[dx + 2] * weights[dy + 2] * input[row * width + column];
            }
        }
        output[y * width + x] = sum;
    }
}
