// usage: judge FUNCTION TYPE FLUSHES COUNT
//
// Reads COUNT doubles x, as many y, and as many results. For each result it writes
// two doubles: the C library's long double result, and the error in ULP. It always
// runs on the real processor, since an emulator's long double is slow or inexact.
#include "types.h"

_Static_assert(LDBL_MANT_DIG >= 64, "the reference must be more precise than double");

typedef long double Wide;

static Wide exponent_of(Wide x) {
    int exponent;
    frexpl(x, &exponent);
    return isfinite(x) ? exponent : 0;
}

static Wide reference(const char *name, Wide x, Wide y) {
#define CASE(function, value) if (strcmp(name, #function) == 0) return value;
#define UNARY(function) CASE(function, function##l(x))
#define BINARY(function) CASE(function, function##l(x, y))
    UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)
    UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(exp) UNARY(expm1) UNARY(log) UNARY(log1p)
    BINARY(pow) UNARY(cbrt) UNARY(erf) UNARY(erfc) BINARY(fmod)
    CASE(rcp, 1 / x) CASE(rcp_fast, 1 / x) CASE(rsqrt, 1 / sqrtl(x)) CASE(rsqrt_fast, 1 / sqrtl(x))
    CASE(ldexp, ldexpl(x, (int)y)) CASE(frexp, frexpl(x, &(int){0})) CASE(frexp_exponent, exponent_of(x))
    fprintf(stderr, "no reference for %s\n", name);
    exit(1);
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    const char *function = argv[1];
    const Type *type = type_named(argv[2]);
    int flushes = strcmp(argv[3], "true") == 0, n = atoi(argv[4]);
    double *x = calloc(3 * n, sizeof(double)), *y = x + n, *got = y + n;
    if (fread(x, 3 * sizeof(double), n, stdin) != (size_t)n)
        return 1;
    for (int i = 0; i < n; i++) {
        Wide exact = reference(function, x[i], y[i]);
        if (strcmp(function, "ldexp") == 0) { // C defines it as correctly rounded
            double rounded;
            type->put(&rounded, 0, exact);
            exact = type->get(&rounded, 0);
        }
        double want = exact, rest = isfinite(want) ? (exact - want) / ulp(want, type->format) : 0;
        double row[] = {want, flushes && flushable(x[i], want, type->format) ? 0 : ulps(got[i], want, rest, type->format)};
        fwrite(row, sizeof row, 1, stdout);
    }
    return fflush(stdout) != 0;
}
