// Planar HSV to packed RGB floats, with the textbook's six-way switch.
// call: hsvToRGB(f, f + n, f + 2 * n, (void *)out, n)
struct Color {
    float r, g, b;
};

static inline Color color(float r, float g, float b) {
    Color c = {r, g, b};
    return c;
}

static Color convert(float hue, float saturation, float value) {
    if (saturation < 0.01f)
        return color(value, value, value);
    float position = hue * 6;
    int sector = (int)floor(position);
    float fraction = position - sector;
    float p = value * (1 - saturation);
    float q = value * (1 - saturation * fraction);
    float t = value * (1 - saturation * (1 - fraction));
    switch (sector % 6) {
    case 0:
        return color(value, t, p);
    case 1:
        return color(q, value, p);
    case 2:
        return color(p, value, t);
    case 3:
        return color(p, q, value);
    case 4:
        return color(t, p, value);
    default:
        return color(value, p, q);
    }
}

export void hsvToRGB(const uniform float hue[], const uniform float saturation[], const uniform float value[],
                     uniform Color rgb[], uniform int count) {
    foreach (i = 0 ... count)
        rgb[i] = convert(hue[i], saturation[i], value[i]);
}
