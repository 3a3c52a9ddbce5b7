// A result must not depend on how the call is written: sincos or sin and cos, a
// constant, uniform or varying exponent, with all lanes active or only some.
extern "C" void *uniform guarded_alloc(uniform int64 bytes);

static uniform int hidden_zero() { return *(uniform int *uniform)guarded_alloc(4); }

static uniform bool same(float a, float b) { return all(intbits(a) == intbits(b) || (isnan(a) && isnan(b))); }

static noinline float varying_power(float x, float y) { return pow(x, y); }
static noinline float uniform_power(float x, uniform float y) { return pow(x, y); }

#define POWERS_AGREE(y) (same(pow(x, y), varying_power(x, y + zero)) && same(pow(x, y), uniform_power(x, y + zero)))

export uniform int check() {
    uniform int zero = hidden_zero(), bad = 0;
    for (uniform int round = 0; round < 40; round++) {
        // Ordinary lanes next to huge, zero and negative ones.
        int kind = (programIndex + round) % 5;
        float x = (programIndex + round * 0.37 + zero) * (kind == 0 ? 1e20 : kind == 1 ? 0 : kind == 2 ? -1 : 0.3);

        float s, c;
        sincos(x, &s, &c);
        if (!same(s, sin(x)) || !same(c, cos(x)) || any(abs(s * s + c * c - 1) > 1e-6))
            bad |= 1;

        if (!POWERS_AGREE(2) || !POWERS_AGREE(5) || !POWERS_AGREE(0.5) || !POWERS_AGREE(2.2) || !POWERS_AGREE(100))
            bad |= 2;

        // Inactive lanes keep their values, through the rare paths too.
        float masked_s = 7, masked_c = 7, remainder = 7;
        int exponent = 7;
        if (programIndex % 2 == 0) {
            sincos(x, &masked_s, &masked_c);
            remainder = fmod(x, 0.7);
            frexp(x, &exponent);
        }
        bool even = programIndex % 2 == 0;
        if (!same(masked_s, even ? s : 7) || !same(masked_c, even ? c : 7) || !same(remainder, even ? fmod(x, 0.7) : 7))
            bad |= 4;
        if (any(!even && exponent != 7))
            bad |= 8;
    }
    return bad;
}
