// Replaces a green screen with a background image, with a soft edge, on interleaved RGB pixels.
// call: composite((void *)b, (void *)(b + 3 * n), (void *)bytes, w, h, 60.0f, 110.0f)
// tolerance: 0.01
// outliers: 0.005
struct Pixel {
    uint8 r, g, b;
};

static float chromaDistance(float r, float g, float b, float keyR, float keyG, float keyB) {
    float cb = -0.1687f * (r - keyR) - 0.3313f * (g - keyG) + 0.5f * (b - keyB);
    float cr = 0.5f * (r - keyR) - 0.4187f * (g - keyG) - 0.0813f * (b - keyB);
    return sqrt(cb * cb + cr * cr);
}

static uint8 blend(int back, int front, int alpha) {
    return (front * alpha + back * (255 - alpha) + 127) / 255;
}

export void composite(const uniform Pixel foreground[], const uniform Pixel background[], uniform Pixel result[],
                      uniform int width, uniform int height, uniform float inner, uniform float outer) {
    foreach (y = 0 ... height, x = 0 ... width) {
        Pixel p = foreground[y * width + x];
        float distance = chromaDistance(p.r, p.g, p.b, 0, 177, 64);
        if (distance < inner) {
            p = background[y * width + x];
        } else if (distance < outer) {
            Pixel back = background[y * width + x];
            int alpha = (int)(255 * (distance - inner) / (outer - inner));
            // Remove the green that spills onto the edge.
            int green = min((int)p.g, ((int)p.r + (int)p.b) / 2);
            p.r = blend(back.r, p.r, alpha);
            p.g = blend(back.g, green, alpha);
            p.b = blend(back.b, p.b, alpha);
        }
        result[y * width + x] = p;
    }
}
