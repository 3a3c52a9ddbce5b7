// Escape time of a Julia set: a latency-bound loop whose trip count differs by lane.
// outliers: 0.02
static inline int escape(float x, float y) {
    int steps = 0;
    while (steps < 200 && x * x + y * y < 4.0f) {
        float t = x * x - y * y - 0.12f;
        y = 2.0f * x * y + 0.74f;
        x = t;
        steps++;
    }
    return steps;
}

export void run(uniform int n, const uniform float f[], const uniform int k[], const uniform uint8 b[],
                uniform float out[], uniform uint8 bytes[]) {
    uniform int width = 256, height = n / 256;
    foreach (row = 0 ... height, col = 0 ... width)
        out[row * width + col] = escape(col * (2.6f / width) - 1.3f, row * (2.2f / height) - 1.1f);
}
