// XTEA in counter mode: 32 rounds on each 64-bit block, written with care.
// call: encrypt((void *)k, (void *)b, (void *)ints, n / 4 + 1)
export void encrypt(const uniform uint32 key[], const uniform uint32 plain[], uniform uint32 cipher[], uniform int blocks) {
    foreach (i = 0 ... blocks) {
        uint32 left = i, right = 0;
        uniform uint32 sum = 0;
        for (uniform int cycle = 0; cycle < 32; cycle++) {
            left += (((right << 4) ^ (right >> 5)) + right) ^ (sum + key[sum & 3]);
            sum += 0x9e3779b9u;
            right += (((left << 4) ^ (left >> 5)) + left) ^ (sum + key[(sum >> 11) & 3]);
        }
        cipher[2 * i] = plain[2 * i] ^ left;
        cipher[2 * i + 1] = plain[2 * i + 1] ^ right;
    }
}
