// Sepia toning of packed RGBA pixels, by way of floats from 0 to 1.
// call: sepia((void *)k, (void *)ints, n)
// outliers: 0.005
static inline uint32 toByte(float x) { return (uint32)min(x * 255.0f, 255.0f); }

export void sepia(const uniform uint32 input[], uniform uint32 output[], uniform int count) {
    foreach (i = 0 ... count) {
        uint32 pixel = input[i];
        float r = (pixel & 255) / 255.0f, g = ((pixel >> 8) & 255) / 255.0f, b = ((pixel >> 16) & 255) / 255.0f;
        float light = 0.39f * r + 0.77f * g + 0.19f * b;
        output[i] = toByte(light) | toByte(0.89f * light) << 8 | toByte(0.69f * light) << 16 | (pixel & 0xff000000);
    }
}
