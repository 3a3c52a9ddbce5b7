// flags: --math-lib=system
// The system library's functions are called once for each active lane. The C file
// beside this one puts counting functions in the place of two of them.
extern "C" uniform int calls_made();

export uniform int check() {
    float x = programIndex + calls_made();
    float y = -1;
    if (programIndex % 2 == 1)
        y = erfc(x);
    if (calls_made() != programCount / 2 || any(y != (programIndex % 2 == 1 ? x + 100 : -1)))
        return 1;
    if (any(atan2((double)x, 2.0d) != x - 2))
        return 2;
    // The others still come from the C library.
    return any(abs(exp(log(x + 1)) - (x + 1)) > 1e-4) || any(abs(sin((float16)x) - sin(x)) > 1e-3) ? 3 : 0;
}
