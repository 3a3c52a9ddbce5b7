// usage: sweep FUNCTION FLUSHES STRIDE LIBRARY...
//
// Runs a unary function's float kernel from each library on every float, or on one
// block of them in every STRIDE, and compares it with SLEEF's double function. For
// each library it prints the largest error in ULP and the bits of its argument.
#include "ulps.h"
#include <float.h>
#include <immintrin.h>
#include <sleef.h>

enum { BLOCK = 128, BATCH = 16 * BLOCK, MAX_LIBRARIES = 16 };

static const Format format = {FLT_EPSILON, FLT_MIN, FLT_MAX};

typedef __m256d Reference(__m256d);

static __m256d rcp(__m256d x) { return 1 / x; }
static __m256d rsqrt(__m256d x) { return 1 / _mm256_sqrt_pd(x); }

static __m256d fraction(__m256d x) {
    for (int i = 0; i < 4; i++)
        x[i] = frexp(x[i], &(int){0});
    return x;
}

static __m256d exponent(__m256d x) {
    for (int i = 0; i < 4; i++)
        x[i] = isfinite(x[i]) && x[i] != 0 ? ilogb(x[i]) + 1 : 0;
    return x;
}

static Reference *find_reference(const char *name) {
#define CASE(function, value) if (strcmp(name, #function) == 0) return (Reference *)value;
#define SLEEF(function, bound) CASE(function, Sleef_##function##d4_##bound##avx2)
    SLEEF(sin, u35) SLEEF(cos, u35) SLEEF(tan, u35) SLEEF(asin, u35) SLEEF(acos, u35) SLEEF(atan, u35)
    SLEEF(sinh, u35) SLEEF(cosh, u35) SLEEF(tanh, u35) SLEEF(exp, u10) SLEEF(expm1, u10) SLEEF(log, u35)
    SLEEF(log1p, u10) SLEEF(cbrt, u35) SLEEF(erf, u10) SLEEF(erfc, u15)
    CASE(rcp, rcp) CASE(rcp_fast, rcp) CASE(rsqrt, rsqrt) CASE(rsqrt_fast, rsqrt)
    CASE(frexp, fraction) CASE(frexp_exponent, exponent)
    fprintf(stderr, "no reference for %s\n", name);
    exit(1);
}

// Fills in the reference for a block of consecutive floats. Over most blocks a
// function is constant, or a straight line to within 1/256 ULP, and four probes
// stand for the rest.
static void fill(Reference *reference, const float *x, double *want) {
    enum { A = BLOCK / 4, B = BLOCK / 2, LAST = BLOCK - 1 };
    __m256d probe = reference((__m256d){x[0], x[A], x[B], x[LAST]});
    double first = probe[0], slope = (probe[3] - first) / LAST, tolerance = 0x1p-32 * fmin(fabs(first), fabs(probe[3]));
    if (first == probe[1] && first == probe[2] && first == probe[3] ||
        isnan(first) && isnan(probe[1]) && isnan(probe[2]) && isnan(probe[3])) {
        for (int i = 0; i < BLOCK; i++)
            want[i] = first;
    } else if (fabs(first + A * slope - probe[1]) < tolerance && fabs(first + B * slope - probe[2]) < tolerance) {
        for (int i = 0; i < BLOCK; i++)
            want[i] = first + i * slope;
    } else {
        for (int i = 0; i < BLOCK; i += 4)
            _mm256_storeu_pd(want + i, reference(_mm256_cvtps_pd(_mm_loadu_ps(x + i))));
    }
}

// Consecutive floats and their reference. Each want is also kept as the bits of
// the float next to it on the side of zero, and a fraction of an ULP beyond that.
typedef struct {
    uint32_t start;
    float x[BATCH];
    double want[BATCH];
    uint32_t floor[BATCH];
    float beyond[BATCH];
} Batch;

static inline uint32_t bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

static void prepare(Batch *batch, Reference *reference) {
    for (uint32_t i = 0; i < BATCH; i++)
        memcpy(batch->x + i, &(uint32_t){batch->start + i}, sizeof(float));
    for (int i = 0; i < BATCH; i += BLOCK)
        fill(reference, batch->x + i, batch->want + i);
    for (int i = 0; i < BATCH; i++) {
        // Scaled so that float's subnormals are double's, the bits are the two side by side.
        double size = fabs(batch->want[i]), scaled = (size > 0x1p128 ? 0x1p128 : size) * 0x1p-896;
        uint64_t bits;
        memcpy(&bits, &scaled, sizeof scaled);
        batch->floor[i] = (uint32_t)(bits >> 29) | (bits_of(batch->want[i]) & 0x80000000);
        batch->beyond[i] = (int32_t)((uint32_t)bits & 0x1fffffff) * 0x1p-29f;
    }
}

typedef struct {
    Kernel *kernel;
    double worst;
    uint32_t where;
} Subject;

static void measure(Subject *subject, const Batch *batch, int flushes) {
    static float got[BATCH];
    const float *x = batch->x;
    const double *want = batch->want;
    subject->kernel(x, x, got, BATCH);

    // Counting floats is quicker than ulps. A batch gets a closer look only if the count,
    // doubled where it spans a power of two, exceeds the worst so far.
    int doubtful = 0;
    float worst = subject->worst;
    for (int i = 0; i < BATCH; i++) {
        uint32_t a = bits_of(got[i]), b = batch->floor[i];
        float steps = (int32_t)(a - b), error = fabsf(((a ^ b) >> 23 ? 2 * steps : steps) - batch->beyond[i]);
        int got_nan = got[i] != got[i], want_nan = (b & 0x7fffffff) > 0x7f800000;
        int misses_overflow = ((b & 0x7fffffff) == 0x7f800000) & (a != b);
        doubtful |= (got_nan != want_nan) | (!want_nan & ((error > worst) | misses_overflow));
    }
    for (int i = 0; doubtful && i < BATCH; i++) {
        double error = ulps(got[i], want[i], 0, format);
        if (error > subject->worst && !(flushes && flushable(x[i], want[i], format))) {
            subject->worst = error;
            subject->where = batch->start + i;
        }
    }
}

int main(int argc, char **argv) {
    int count = argc - 4;
    if (count < 1 || count > MAX_LIBRARIES)
        return 2;
    Reference *reference = find_reference(argv[1]);
    int flushes = strcmp(argv[2], "true") == 0;
    uint64_t stride = strtoull(argv[3], NULL, 10);
    char symbol[100];
    snprintf(symbol, sizeof symbol, "%s_float_varying", argv[1]);
    Subject subjects[MAX_LIBRARIES] = {0};
    for (int i = 0; i < count; i++)
        subjects[i].kernel = load_kernel(argv[4 + i], symbol);

    static Batch batch;
    for (uint64_t start = 0; start < 1ull << 32; start += BATCH * stride) {
        batch.start = start;
        prepare(&batch, reference);
        for (int i = 0; i < count; i++)
            measure(subjects + i, &batch, flushes);
    }
    for (int i = 0; i < count; i++)
        printf("%g %u\n", subjects[i].worst, subjects[i].where);
    return 0;
}
