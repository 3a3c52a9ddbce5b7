// usage: sample LIBRARY FUNCTION TYPE FLUSHES COUNT
//
// Reads COUNT doubles x, then as many y, and runs the function's varying, uniform
// and folded kernels on them. For each pair it writes five doubles: the three
// results, the C library's long double result, and the first one's error in ULP.
#include "ulps.h"
#include <float.h>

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

typedef struct {
    const char *name;
    Format format;
    void (*put)(void *array, int i, Wide value);
    double (*get)(const void *array, int i);
} Type;

#define ACCESS(T)                                                                    \
    static void put_##T(void *array, int i, Wide value) { ((T *)array)[i] = value; } \
    static double get_##T(const void *array, int i) { return ((const T *)array)[i]; }
ACCESS(_Float16) ACCESS(float) ACCESS(double)

static const Type types[] = {
    {"float16", {0x1p-10, 0x1p-14, 65504}, put__Float16, get__Float16},
    {"float", {FLT_EPSILON, FLT_MIN, FLT_MAX}, put_float, get_float},
    {"double", {DBL_EPSILON, DBL_MIN, DBL_MAX}, put_double, get_double},
};

int main(int argc, char **argv) {
    if (argc != 6)
        return 2;
    const char *library = argv[1], *function = argv[2];
    const Type *type = types;
    while (strcmp(type->name, argv[3]) != 0)
        type++;
    int flushes = strcmp(argv[4], "true") == 0, n = atoi(argv[5]);

    double *inputs = calloc(7 * n, sizeof(double)), *x = inputs + 2 * n, *y = x + n, *results = y + n;
    if (fread(inputs, 2 * sizeof(double), n, stdin) != (size_t)n)
        return 1;
    for (int i = 0; i < n; i++) {
        type->put(x, i, inputs[i]);
        type->put(y, i, inputs[n + i]);
    }
    const char *forms[] = {"varying", "uniform", "folded"};
    for (int form = 0; form < 3; form++) {
        char symbol[100];
        snprintf(symbol, sizeof symbol, "%s_%s_%s", function, type->name, forms[form]);
        load_kernel(library, symbol)(x, y, results + form * n, n);
    }

    for (int i = 0; i < n; i++) {
        Wide exact = reference(function, inputs[i], inputs[n + i]);
        if (strcmp(function, "ldexp") == 0) { // C defines it as correctly rounded
            double rounded;
            type->put(&rounded, 0, exact);
            exact = type->get(&rounded, 0);
        }
        double got = type->get(results, i), want = exact;
        double rest = isfinite(want) ? (exact - want) / ulp(want, type->format) : 0;
        double error = flushes && flushable(inputs[i], want, type->format) ? 0 : ulps(got, want, rest, type->format);
        double row[] = {got, type->get(results + n, i), type->get(results + 2 * n, i), want, error};
        fwrite(row, sizeof row, 1, stdout);
    }
    return fflush(stdout) != 0;
}
