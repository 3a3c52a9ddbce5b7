// Mixes interleaved 16-bit stereo down to mono and encodes it as G.711 mu-law.
// call: encode(s, bytes, n)
static uint8 toMulaw(int sample) {
    int sign = 0;
    if (sample < 0) {
        sign = 0x80;
        sample = -sample;
    }
    if (sample > 32635)
        sample = 32635;
    sample += 132;

    int exponent = 7;
    for (int mask = 0x4000; (sample & mask) == 0 && exponent > 0; mask >>= 1)
        exponent--;
    int mantissa = (sample >> (exponent + 3)) % 16;
    return ~(sign | (exponent << 4) | mantissa);
}

export void encode(const uniform int16 stereo[], uniform uint8 encoded[], uniform int frames) {
    foreach (i = 0 ... frames) {
        int left = stereo[2 * i];
        int right = stereo[2 * i + 1];
        encoded[i] = toMulaw((left + right) / 2);
    }
}
