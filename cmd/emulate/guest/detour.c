// Bochs 2.7 takes a gather or scatter for an illegal instruction if its index is in one of
// registers 16 to 31. The guest runs it with the index copied to a low register instead.
#include <stdint.h>

enum { EVEX = 0x62, LOAD = 0x10, STORE = 0x11, JUMP = 0xe9 };

// The inverted bits that extend the index's number by 8 and by 16.
enum { INDEX_8 = 0x40, INDEX_16 = 0x08 };

static uint8_t code[64], saved[64];

static uint8_t *put(uint8_t *to, uint64_t bytes, int count) {
    for (; count--; bytes >>= 8)
        *to++ = bytes;
    return to;
}

// putMove writes a vmovups between register 0 or 1 and `saved`.
static uint8_t *putMove(uint8_t *to, uint64_t opcode, uint64_t low) {
    return put(put(to, 0x487cf162 | opcode << 32 | (4 | low << 3) << 40 | 0x25ul << 48, 7), (uint64_t)saved, 4);
}

// detour returns the address of code that does the instruction's work and jumps to the next
// one, or 0 if the instruction is of another kind.
uint64_t detour(uint64_t address) {
    const uint8_t *in = (const uint8_t *)address;
    if (in[0] != EVEX || (in[1] & 7) != 2 || in[3] & INDEX_16 || ((in[4] & ~3) != 0x90 && (in[4] & ~3) != 0xa0))
        return 0;
    uint64_t mode = in[5] >> 6, data = in[5] >> 3 & 7, index = in[6] >> 3 & 7, base = in[6] & 7;
    uint64_t low = data == 0; // register 0 or 1, whichever is not the data
    int length = 7 + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);

    uint8_t *to = putMove(code, STORE, low);
    to = put(to, 0x28487c9162 | (in[1] & INDEX_8) << 7 | (0xc0 | low << 3 | index) << 40, 6); // vmovaps index, low
    for (int i = 0; i < length; i++)
        to[i] = in[i];
    to[1] |= INDEX_8;
    to[3] |= INDEX_16;
    to[6] = (in[6] & 0xc7) | low << 3;
    to = putMove(to + length, LOAD, low);
    put(to, JUMP | (address + length - (uint64_t)(to + 5)) << 8, 5);
    return (uint64_t)code;
}
