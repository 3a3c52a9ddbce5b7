// Fills the buffers and compares two kernels' outputs.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "buffers.h"

enum { SLACK = 65536, IMAGE_WIDTH = 256 };

// Workload is the buffers for one size. Those that the kernel does not name are null.
typedef struct {
    Buffers buffers;
    size_t count, byteCount; // elements in each buffer, and in those of bytes
} Workload;

// allocate returns zeroed memory if name is among the comma-wrapped names. Each block starts
// at its own offset in a page, so that equal indices do not share a cache set.
static inline void *allocate(const char *names, const char *name, size_t size, int slot) {
    if (!strstr(names, name))
        return NULL;
    char *block = calloc(size + 8192, 1);
    if (!block) {
        perror("calloc");
        exit(2);
    }
    return block + (-(uintptr_t)block & 4095) + 320 * slot;
}

static inline uint32_t noise(uint32_t i, uint32_t stream) {
    uint32_t x = (i + 1) * 0x9e3779b1u + stream * 0x632be5abu;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

static inline void allocateOutputs(Workload *work, const char *names) {
    work->buffers.out = allocate(names, ",out,", 4 * work->count, 7);
    work->buffers.doubles = allocate(names, ",doubles,", 8 * work->count, 8);
    work->buffers.ints = allocate(names, ",ints,", 4 * work->count, 9);
    work->buffers.bytes = allocate(names, ",bytes,", work->byteCount, 10);
}

#define INPUT(type, name, length, slot, value)                                                     \
    type *name = allocate(names, "," #name ",", sizeof(type) * (length), slot);                    \
    for (size_t i = 0; name && i < (length); i++) {                                                \
        uint32_t r = noise(i, slot);                                                               \
        name[i] = (value);                                                                         \
    }                                                                                              \
    work.buffers.name = name

static inline Workload newWorkload(int n, const char *names) {
    static const char alphabet[] = "         \n,.eeeeetttaaaoooiiinnnsshhrrddlcumwfgypbvkTAISHW012579";
    Workload work = {.count = 4 * (size_t)n + SLACK, .byteCount = 16 * (size_t)n + SLACK};
    INPUT(float, f, work.count, 0, (int)((r >> 12) + 1) * 0x1p-20f);
    INPUT(int, k, work.count, 1, r >> 12);
    INPUT(uint8_t, b, work.byteCount, 2, r);
    INPUT(int16_t, s, work.count, 3, r);
    INPUT(double, d, work.count, 4, (int)((r >> 2) + 1) * 0x1p-30);
    INPUT(int, sorted, work.count, 5, i ? sorted[i - 1] + (r & 15) : 0);
    INPUT(uint8_t, text, work.byteCount, 6, alphabet[r & 63]);
    allocateOutputs(&work, names);
    return work;
}

static inline void clearOutputs(const Workload *work) {
    const Buffers *o = &work->buffers;
    if (o->out)
        memset(o->out, 0, 4 * work->count);
    if (o->doubles)
        memset(o->doubles, 0, 8 * work->count);
    if (o->ints)
        memset(o->ints, 0, 4 * work->count);
    if (o->bytes)
        memset(o->bytes, 0, work->byteCount);
}

static inline void call(Entry *entry, int n, const Workload *work) {
    if (n < IMAGE_WIDTH)
        entry(n, n, 1, &work->buffers);
    else
        entry(n, IMAGE_WIDTH, n / IMAGE_WIDTH, &work->buffers);
}

// Agreement counts the outputs that either kernel wrote, and those of them that differ.
typedef struct {
    size_t written, wrong;
} Agreement;

// tally allows an error of tolerance * (|want| + 0.01), since sums cancel near zero.
// A NaN never agrees.
static inline void tally(Agreement *a, const char *name, size_t i, double got, double want, double tolerance) {
    if (got == 0 && want == 0)
        return;
    a->written++;
    if (!(fabs(got - want) <= tolerance * (fabs(want) + 0.01)) && a->wrong++ == 0)
        printf("differs %s[%zu] is %.10g, not %.10g\n", name, i, got, want);
}

// compare holds floats to tolerance, doubles to its cube and integers to equality.
// It prints the first difference.
static inline Agreement compare(const Workload *gotWork, const Workload *wantWork, double tolerance) {
    const Buffers *got = &gotWork->buffers, *want = &wantWork->buffers;
    Agreement a = {0};
    for (size_t i = 0; got->out && i < gotWork->count; i++)
        tally(&a, "out", i, got->out[i], want->out[i], tolerance);
    for (size_t i = 0; got->doubles && i < gotWork->count; i++)
        tally(&a, "doubles", i, got->doubles[i], want->doubles[i], tolerance * tolerance * tolerance);
    for (size_t i = 0; got->ints && i < gotWork->count; i++)
        tally(&a, "ints", i, got->ints[i], want->ints[i], 0);
    for (size_t i = 0; got->bytes && i < gotWork->byteCount; i++)
        tally(&a, "bytes", i, got->bytes[i], want->bytes[i], 0);
    return a;
}
