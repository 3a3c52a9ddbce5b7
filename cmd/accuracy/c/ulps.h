// What the measuring programs share: the error metric, and loading a kernel.
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void Kernel(const void *x, const void *y, void *out, int n);

static Kernel *load_kernel(const char *library, const char *symbol) {
    void *handle = dlopen(library, RTLD_NOW), *kernel = handle ? dlsym(handle, symbol) : NULL;
    if (!kernel) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return (Kernel *)kernel;
}

// A floating-point type: the spacing of its numbers above 1, and its range.
typedef struct {
    double epsilon, min_normal, max;
} Format;

// The power of two at or below |x|.
static inline double binade(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof x);
    bits &= 0x7ffull << 52;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// The spacing of a format's numbers at x.
static inline double ulp(double x, Format format) {
    double power = binade(x);
    return (power > format.min_normal ? power : format.min_normal) * format.epsilon;
}

// How far got is from want + rest ULP, in ULP. A wrong sign (of zero too), a NaN on
// one side only, or a finite result far past overflow is infinitely far. The code
// has no branches, so that the sweep's loop is vectorised.
static inline double ulps(double got, double want, double rest, Format format) {
    double a = fabs(got), b = fabs(want), top = format.max;
    double low_a = a < top ? a : top, low_b = b < top ? b : top;
    double error = fabs((low_a - low_b) / ulp(low_b, format) - copysign(1, want) * rest);
    int too_small = (a <= top) & (b / top > 1 + 2 * format.epsilon);
    error = too_small | (copysign(1, got) != copysign(1, want)) ? INFINITY : error;
    return (got != got) | (want != want) ? ((got != got) & (want != want) ? 0 : INFINITY) : error;
}

// Whether a function that may flush subnormals is free to do so here.
static inline int flushable(double x, double want, Format format) {
    return ((x != 0) & (fabs(x) < format.min_normal)) | ((want != 0) & (fabs(want) < 2 * format.min_normal));
}
