// The Hamming distance from one 256-bit descriptor to each in a database.
// call: distances((void *)k, (void *)b, ints, n / 2 + 1)
export void distances(const uniform uint32 query[], const uniform uint32 database[], uniform int result[],
                      uniform int count) {
    foreach (i = 0 ... count) {
        int bits = 0;
        for (uniform int word = 0; word < 8; word++)
            bits += popcnt((int)(database[8 * i + word] ^ query[word]));
        result[i] = bits;
    }
}
