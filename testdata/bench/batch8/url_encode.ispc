// Percent-encodes a text for use in a URL and returns the encoded length.
// call: ints[0] = encode(text, n, bytes)
static inline bool inRange(int c, uniform int first, uniform int last) {
    return (uint32)(c - first) <= (uniform uint32)(last - first);
}

static inline uint8 hexDigit(int nibble) {
    return (uint8)(nibble + (nibble < 10 ? 48 : 55));
}

export uniform int encode(const uniform uint8 text[], uniform int length, uniform uint8 encoded[]) {
    uniform int written = 0;
    foreach (i = 0 ... length) {
        const int c = text[i];
        // Letters, digits and - . _ ~ stay as they are.
        const bool plain = inRange(c | 32, 97, 122) || inRange(c, 48, 57) || inRange(c, 45, 46) || c == 95 || c == 126;
        const int size = plain ? 1 : 3;
        const int at = written + exclusive_scan_add(size);
        encoded[at] = (uint8)(plain ? c : 37);
        if (!plain) {
            encoded[at + 1] = hexDigit(c >> 4);
            encoded[at + 2] = hexDigit(c & 15);
        }
        written += (uniform int)reduce_add(size);
    }
    return written;
}
