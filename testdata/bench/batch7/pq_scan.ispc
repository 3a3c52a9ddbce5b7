// Lists the product-quantized vectors within a radius of a query, given its distances to the centroids.
// A plane holds one word for each vector, and a word holds four 8-bit codes.
// call: ints[0] = scan(f, (void *)b, 2, n, 3.0f, ints + 16)
export uniform int scan(const uniform float distances[], const uniform uint32 codes[], uniform int planes,
                        uniform int count, uniform float radius, uniform int matches[]) {
    uniform int found = 0;
    foreach (i = 0 ... count) {
        float distance = 0;
        for (uniform int plane = 0; plane < planes; plane++) {
            const uniform float *uniform table = distances + 1024 * plane;
            const uint32 word = codes[plane * count + i];
            float low = table[(int)(word & 255)] + table[256 + (int)((word >> 8) & 255)];
            float high = table[512 + (int)((word >> 16) & 255)] + table[768 + (int)(word >> 24)];
            distance += low + high;
        }
        if (distance < radius)
            found += packed_store_active(&matches[found], i);
    }
    return found;
}
