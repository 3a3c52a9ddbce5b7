// Darkens the corners of an image, in tiles that nothing in the body needs.
// call: vignette(f, out, w, h)
export void vignette(const uniform float input[], uniform float output[], uniform int width, uniform int height) {
    uniform float across = 2.0f / width, down = 2.0f / height;
    foreach_tiled (y = 0 ... height, x = 0 ... width) {
        float u = x * across - 1, v = y * down - 1;
        output[y * width + x] = input[y * width + x] * (1 - 0.3f * (u * u + v * v));
    }
}
