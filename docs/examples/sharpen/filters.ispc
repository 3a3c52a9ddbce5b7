// sharpen applies an unsharp mask to an image of packed RGBA bytes, and keeps its border.
// An amount of 256 adds the whole difference between a pixel and the mean of its four neighbours.
export void sharpen(uniform uint8 dst[], const uniform uint8 src[], uniform int width, uniform int height,
                    uniform int amount) {
    uniform int stride = 4 * width;
    memcpy(dst, (void *uniform)src, stride * height);
    foreach (y = 1 ... height - 1, x = 4 ... stride - 4) {
        int at = y * stride + x;
        int centre = src[at];
        int around = (int)src[at - 4] + src[at + 4] + src[at - stride] + src[at + stride];
        dst[at] = clamp(centre + (amount * (4 * centre - around) >> 10), 0, 255);
    }
}
