// Rotates a float image about its centre with bilinear sampling; what lies outside is black.
// call: rotateImage(f, out, w, h, 0.3f)
static float pixel(const uniform float image[], int width, int height, int x, int y) {
    if (x < 0 || x >= width || y < 0 || y >= height)
        return 0;
    return image[y * width + x];
}

export void rotateImage(const uniform float src[], uniform float dst[], uniform int width, uniform int height,
                        uniform float angle) {
    float c = cos(angle), s = sin(angle);
    float cx = 0.5f * (width - 1), cy = 0.5f * (height - 1);
    foreach (y = 0 ... height, x = 0 ... width) {
        float u = cx + c * (x - cx) + s * (y - cy);
        float v = cy - s * (x - cx) + c * (y - cy);
        int x0 = (int)floor(u), y0 = (int)floor(v);
        float fx = u - x0, fy = v - y0;
        float top = (1 - fx) * pixel(src, width, height, x0, y0) + fx * pixel(src, width, height, x0 + 1, y0);
        float bottom = (1 - fx) * pixel(src, width, height, x0, y0 + 1) + fx * pixel(src, width, height, x0 + 1, y0 + 1);
        dst[y * width + x] = (1 - fy) * top + fy * bottom;
    }
}
