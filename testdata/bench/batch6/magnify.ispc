// Bilinear magnification of a small texture, clamped at its edges, so that neighbouring pixels share texels.
// call: magnify(f, 128, out, w, h, 0.02f)
// outliers: 0.005
static float texel(const uniform float texture[], uniform int side, int x, int y) {
    return texture[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
}

export void magnify(const uniform float texture[], uniform int side, uniform float image[], uniform int width,
                    uniform int height, uniform float scale) {
    foreach (y = 0 ... height, x = 0 ... width) {
        float u = scale * (x + 0.25f * (y & 63)), v = scale * ((y & 63) + 0.125f * x);
        int left = (int)u, top = (int)v;
        float a = u - left, b = v - top;
        float upper = (1 - a) * texel(texture, side, left, top) + a * texel(texture, side, left + 1, top);
        float lower = (1 - a) * texel(texture, side, left, top + 1) + a * texel(texture, side, left + 1, top + 1);
        image[y * width + x] = (1 - b) * upper + b * lower;
    }
}
