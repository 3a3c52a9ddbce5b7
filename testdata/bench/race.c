// Runs several builds of one kernel in turn, compares their outputs and times them.
//
//   race BUFFERS TOLERANCE MILLISECONDS N[,N...] reference.so other.so...
//
// BUFFERS is a list such as ",f,out,". For each size and then each object, it prints
// "result NANOSECONDS WRITTEN WRONG", after a "differs ..." line if WRONG is not zero.
// The time is the best seen for one call, in this thread's CPU time.
#include <dlfcn.h>
#include <time.h>

#include "workload.h"

// A sample is long enough to hide the cost of reading the clock, and short enough that many
// run undisturbed.
enum { SAMPLE_NS = 100000, MIN_ROUNDS = 3 };

typedef struct {
    Entry *entry;
    long calls; // in one sample
    double best;
} Runner;

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static double sample(Runner *r, int n, const Workload *work) {
    double start = now();
    for (long i = 0; i < r->calls; i++)
        call(r->entry, n, work);
    double took = now() - start;
    if (took > 0)
        r->best = fmin(r->best, took / r->calls);
    if (took < SAMPLE_NS / 2)
        r->calls *= took < SAMPLE_NS / 20 ? 10 : 2;
    return took;
}

static void race(Runner *runners, int count, int n, const Workload *work, double budgetNS) {
    for (int o = 0; o < count; o++)
        runners[o].calls = 1, runners[o].best = INFINITY;
    double spent = 0;
    for (int round = 0; round < MIN_ROUNDS || spent < budgetNS * count; round++)
        for (int o = 0; o < count; o++)
            spent += sample(&runners[o], n, work);
}

static void measure(Runner *runners, int count, int n, const char *names, double tolerance, double budgetNS) {
    Workload work = newWorkload(n, names), want = work;
    allocateOutputs(&want, names);
    call(runners[0].entry, n, &want);
    race(runners, count, n, &work, budgetNS);
    for (int o = 0; o < count; o++) {
        clearOutputs(&work);
        call(runners[o].entry, n, &work);
        Agreement a = compare(&work, &want, tolerance);
        printf("result %.3f %zu %zu\n", runners[o].best, a.written, a.wrong);
    }
}

int main(int argc, char **argv) {
    int count = argc - 5;
    if (count < 1) {
        fputs("usage: race BUFFERS TOLERANCE MILLISECONDS N[,N...] reference.so other.so...\n", stderr);
        return 2;
    }
    Runner runners[count];
    for (int o = 0; o < count; o++) {
        void *object = dlopen(argv[o + 5], RTLD_NOW);
        if (!object || !(runners[o].entry = (Entry *)dlsym(object, "entry"))) {
            fprintf(stderr, "%s\n", dlerror());
            return 2;
        }
    }
    for (char *n = strtok(argv[4], ","); n; n = strtok(NULL, ","))
        measure(runners, count, atoi(n), argv[1], atof(argv[2]), atof(argv[3]) * 1e6);
    return 0;
}
