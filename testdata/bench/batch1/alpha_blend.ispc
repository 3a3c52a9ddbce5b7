// Composites one RGBA8 image over another, with pixels as structs.
// call: blend((void *)b, (void *)(b + 4 * n), (void *)bytes, n)
struct Pixel {
    uint8 r, g, b, a;
};

static inline uint8 mix(int over, int under, int alpha) {
    return (over * alpha + under * (255 - alpha) + 127) / 255;
}

export void blend(const uniform Pixel top[], const uniform Pixel bottom[], uniform Pixel result[], uniform int count) {
    foreach (i = 0 ... count) {
        Pixel over = top[i], under = bottom[i], p;
        p.r = mix(over.r, under.r, over.a);
        p.g = mix(over.g, under.g, over.a);
        p.b = mix(over.b, under.b, over.a);
        p.a = mix(255, under.a, over.a);
        result[i] = p;
    }
}
