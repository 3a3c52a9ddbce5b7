// Layout changes, streaming, block moves, prefetches and the functions that ask the machine.
#include "expect.isph"

template <typename T> static noinline void transposes() {
    uniform T from[4 * programCount], to[4 * programCount + 1];
    foreach (i = 0 ... 4 * programCount)
        from[i] = i + hidden_zero;
    for (uniform int fields = 2; fields <= 4; fields++) {
        T a = -1, b = -1, c = -1, d = -1;
        to[fields * programCount] = -1;
        // They ignore the mask.
        if (programIndex == 1 + hidden_zero) {
            if (fields == 2) {
                aos_to_soa2(from, &a, &b);
                soa_to_aos2(b, a, to);
            } else if (fields == 3) {
                aos_to_soa3(from, &a, &b, &c);
                soa_to_aos3(b, c, a, to);
            } else {
                aos_to_soa4(from, &a, &b, &c, &d);
                soa_to_aos4(b, c, d, a, to);
            }
        }
        int first = fields * programIndex;
        EXPECT(a == first && b == first + 1 && c == (fields > 2 ? first + 2 : -1) && d == (fields > 3 ? first + 3 : -1));
        foreach (i = 0 ... fields * programCount)
            EXPECT(to[i] == i / fields * fields + (i + 1) % fields);
        EXPECT(to[fields * programCount] == -1);
    }
}

template <typename T> static noinline uniform bool streams_in_as(uniform T a[], uniform T x) {
    return streaming_load_uniform(a) == x;
}

template <typename T> static noinline void streams() {
    T storage = 0;
    uniform T *uniform aligned = (uniform T *uniform)&storage;
    streaming_store(aligned, (T)(programIndex + hidden_zero));
    streaming_store(aligned + 1, (uniform T)99);
    memory_barrier();
    EXPECT(streaming_load(aligned) == (T)(programIndex == 1 ? 99 : programIndex));
    EXPECT(streams_in_as<T>(aligned + 2, HIDDEN(T, 2)));
}

static void blocks() {
    uniform int8 rows[programCount][8], text[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    memset64(rows, 0, 8 * programCount + hidden_zero);
    bool odd = (programIndex & 1) != hidden_zero;
    if (odd) {
        memset(&rows[programIndex][4], (int8)programIndex, 3);
        memcpy(&rows[programIndex][0], &text[programIndex & 3], 2);
        memmove64(&rows[programIndex][1], &rows[programIndex][0], (int64)2);
    }
    EXPECT(rows[programIndex][6] == (odd ? programIndex : 0) && rows[programIndex][7] == 0);
    EXPECT(rows[programIndex][2] == (odd ? (programIndex & 3) + 2 : 0) && rows[programIndex][3] == 0);

    memmove(text + 1, text, 6 + hidden_zero);
    memcpy64(rows, text, 8);
    EXPECT(rows[0][0] == 1 && rows[0][1] == 1 && rows[0][6] == 6 && rows[0][7] == 8);

    // A prefetch never faults.
    uniform int8 *uniform nowhere = NULL;
    prefetch_l1(nowhere);
    prefetch_l2(nowhere + programIndex);
    prefetch_l3(nowhere, 1);
    prefetch_nt(nowhere + programIndex);
    prefetchw_l1(nowhere);
    prefetchw_l2(nowhere + programIndex);
    prefetchw_l3(nowhere);

    uniform int *uniform scratch = (uniform int *uniform)alloca(programCount * sizeof(uniform int) + hidden_zero);
    scratch[programIndex] = programIndex;
    EXPECT(scratch[programCount - 1 - programIndex] == programCount - 1 - programIndex);
}

static void entropy() {
    int64 drawn = -1;
    float fraction = -1;
    bool done = false;
    if (programIndex != hidden_zero)
        for (uniform int attempt = 0; attempt < 100; attempt++)
            if (!done)
                done = rdrand(&drawn) && rdrand(&fraction);
    EXPECT(programIndex > 0 || (drawn == -1 && fraction == -1));
#if defined(ISPC_TARGET_NEON) || defined(ISPC_TARGET_SSE2) || defined(ISPC_TARGET_SSE4) || defined(ISPC_TARGET_AVX)
    EXPECT(!done && drawn == -1);
#else
    EXPECT(programIndex == 0 || (done && drawn != rotate(drawn, 1) && fraction >= 0 && fraction < 1));
#endif
}

static void machine() {
    uniform int64 start = clock(), now = start;
    for (uniform int i = 0; i < 10000000 && now == start; i++)
        now = clock();
    EXPECT(now > start && num_cores() >= 1 && num_cores() < 65536);
}

export uniform int check() {
    transposes<int32>();
    transposes<double>();
    streams<int8>();
    streams<float16>();
    streams<float>();
    streams<int64>();
    blocks();
    entropy();
    machine();
    return failures;
}
