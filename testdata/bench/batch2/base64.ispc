// Base64 encoding: three bytes in, four table look-ups, four bytes out.
// call: encode(b, bytes, n)
static const uniform uint8 alphabet[64] = {
    65,  66,  67,  68,  69,  70,  71,  72,  73,  74,  75,  76,  77,  78,  79,  80,
    81,  82,  83,  84,  85,  86,  87,  88,  89,  90,  97,  98,  99,  100, 101, 102,
    103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118,
    119, 120, 121, 122, 48,  49,  50,  51,  52,  53,  54,  55,  56,  57,  43,  47,
};

export void encode(const uniform uint8 data[], uniform uint8 text[], uniform int groups) {
    foreach (i = 0 ... groups) {
        uint32 bits = ((uint32)data[3 * i] << 16) | ((uint32)data[3 * i + 1] << 8) | data[3 * i + 2];
        text[4 * i] = alphabet[bits >> 18];
        text[4 * i + 1] = alphabet[(bits >> 12) & 63];
        text[4 * i + 2] = alphabet[(bits >> 6) & 63];
        text[4 * i + 3] = alphabet[bits & 63];
    }
}
