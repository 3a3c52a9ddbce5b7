// usage: race TYPE MILLISECONDS XLOW XHIGH YLOW YHIGH [KIND LIBRARY SYMBOL]...
//
// Times functions on the same arguments, in short alternating rounds, and prints
// each one's best time per element in nanoseconds. KIND says how to call it:
//
//   kernel   on whole arrays
//   vector   on one register of x and one of y, which a unary function ignores
//   pair     on one register of x, for two results that are then added
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// All three arrays fit the first-level cache. The padding keeps them from aliasing in it.
enum { COUNT = 1024, PADDING = 40, REPEATS = 200 };

typedef struct {
    const char *kind;
    void *function;
    double best;
} Runner;

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

#define DEFINE(T)                                                                           \
    typedef T Vector_##T __attribute__((vector_size(VECTOR_BYTES)));                        \
    typedef struct { Vector_##T first, second; } Pair_##T;                                  \
    enum { VECTORS_##T = COUNT * sizeof(T) / VECTOR_BYTES };                                \
    static Vector_##T data_##T[3][VECTORS_##T + PADDING];                                   \
                                                                                            \
    static void fill_##T(int array, double low, double high) {                              \
        for (int i = 0; i < COUNT; i++)                                                     \
            ((T *)data_##T[array])[i] = low + drand48() * (high - low);                     \
    }                                                                                       \
                                                                                            \
    static void run_##T(const Runner *runner) {                                             \
        Vector_##T *x = data_##T[0], *y = data_##T[1], *out = data_##T[2];                  \
        if (runner->kind[0] == 'k') {                                                       \
            ((void (*)(void *, void *, void *, int))runner->function)(x, y, out, COUNT);    \
        } else if (runner->kind[0] == 'v') {                                                \
            Vector_##T (*function)(Vector_##T, Vector_##T) = runner->function;              \
            for (int i = 0; i < VECTORS_##T; i++)                                           \
                out[i] = function(x[i], y[i]);                                              \
        } else {                                                                            \
            Pair_##T (*function)(Vector_##T) = runner->function;                            \
            for (int i = 0; i < VECTORS_##T; i++) {                                         \
                Pair_##T pair = function(x[i]);                                             \
                out[i] = pair.first + pair.second;                                          \
            }                                                                               \
        }                                                                                   \
    }
DEFINE(float)
DEFINE(double)

int main(int argc, char **argv) {
    int count = (argc - 7) / 3;
    if (count < 1)
        return 2;
    int single = strcmp(argv[1], "float") == 0;
    for (int array = 0; array < 2; array++)
        (single ? fill_float : fill_double)(array, atof(argv[3 + 2 * array]), atof(argv[4 + 2 * array]));

    Runner runners[count];
    for (int i = 0; i < count; i++) {
        char **words = argv + 7 + 3 * i;
        void *library = dlopen(words[1], RTLD_NOW);
        runners[i] = (Runner){words[0], library ? dlsym(library, words[2]) : NULL, 1e30};
        if (!runners[i].function) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
    }

    for (double end = now() + atof(argv[2]) * 1e6; now() < end;) {
        for (Runner *runner = runners; runner < runners + count; runner++) {
            double start = now();
            for (int i = 0; i < REPEATS; i++)
                (single ? run_float : run_double)(runner);
            double time = (now() - start) / REPEATS / COUNT;
            runner->best = time < runner->best ? time : runner->best;
        }
    }
    for (int i = 0; i < count; i++)
        printf("%g\n", runners[i].best);
    return 0;
}
