// Packed dot products wrap, or saturate once, exactly as 64-bit arithmetic says.
// targets: sse2-i32x4 avx2-i32x8 avx512icl-x16 neon-i32x4
// emulator fault: Bochs wraps the products of vpdpwssds before it saturates
#include "expect.isph"

#define WORDS 9
static const uniform uint32 words[WORDS] = {0,          0x01020304, 0xffffffff, 0x80808080, 0x7f7f7f7f,
                                            0x80008000, 0x7fff8000, 0xfe817f03, 0x7fffffff};

static noinline int64 part(uint32 word, uniform int k, uniform int bits, uniform bool is_signed) {
    int64 value = (word >> (k * bits)) & ((1u << bits) - 1);
    return is_signed && value >> (bits - 1) != 0 ? value - (1 << bits) : value;
}

static noinline void compare(uint32 wrapped, uint32 saturated, uint32 a, uint32 b, uint32 acc, uniform int bits,
                             uniform bool a_signed, uniform bool b_signed, uniform int line) {
    int64 sum = b_signed ? (int64)(int32)acc : (int64)acc;
    for (uniform int k = 0; k < 32 / bits; k++)
        sum += part(a, k, bits, a_signed) * part(b, k, bits, b_signed);
    expect(wrapped == (uint32)sum, line);
    expect(saturated == (uint32)(b_signed ? clamp(sum, -2147483648ll, 2147483647ll) : min(sum, 4294967295ll)), line);
}

#define COMPARE(name, Sum, ...) compare(name(a, b, (Sum)acc), name##_sat(a, b, (Sum)acc), a, b, acc, __VA_ARGS__, __LINE__)

export uniform int check() {
    foreach (n = hidden_zero ... WORDS * WORDS * WORDS) {
        uint32 a = words[n % WORDS], b = words[n / WORDS % WORDS], acc = words[n / (WORDS * WORDS)];
        COMPARE(dot4add_u8i8packed, int32, 8, false, true);
        COMPARE(dot4add_u8u8packed, uint32, 8, false, false);
        COMPARE(dot4add_i8i8packed, int32, 8, true, true);
        COMPARE(dot2add_u16i16packed, int32, 16, false, true);
        COMPARE(dot2add_u16u16packed, uint32, 16, false, false);
        COMPARE(dot2add_i16i16packed, int32, 16, true, true);
    }
    return failures;
}
