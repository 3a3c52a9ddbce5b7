// A histogram of bytes, with a column of counters for each lane so that scatters never collide.
// call: histogram(b, n, ints)
export void histogram(const uniform uint8 pixels[], uniform int count, uniform int bins[]) {
    int counters[256];
    for (uniform int bin = 0; bin < 256; bin++)
        counters[bin] = 0;
    foreach (i = 0 ... count)
        counters[pixels[i]]++;
    for (uniform int bin = 0; bin < 256; bin++)
        bins[bin] = reduce_add(counters[bin]);
}
