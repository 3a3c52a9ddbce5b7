// Does whatever its argument says.
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static char *newPages(size_t size) {
    return mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv) {
    const char *mode = argv[1];
    char *pages = newPages(8192);
    memset(pages, 0, 8192);
    volatile int *last = (int *)(pages + 4092);
    *last = 7;
    mprotect(pages, 4096, PROT_READ);
    mprotect(pages + 4096, 4096, PROT_NONE);

    if (!strcmp(mode, "sum")) {
        printf("%d\n", _mm512_reduce_add_epi32(_mm512_set1_epi32(argc)));
        fprintf(stderr, "%s\n", mode);
        return 3;
    }
    if (!strcmp(mode, "masked load at a guard page"))
        printf("%d\n", _mm512_reduce_add_epi32(_mm512_maskz_loadu_epi32(argc - 1, (int *)last)));
    if (!strcmp(mode, "whole load at a guard page"))
        printf("%d\n", _mm512_reduce_add_epi32(_mm512_loadu_si512((int *)last)));
    if (!strcmp(mode, "store to a read-only page"))
        *last = 8;
    if (!strcmp(mode, "sparse and recycled memory")) {
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            volatile char *huge = newPages(5ul << 30);
            sum += huge[3ul << 30]++ + huge[0]++;
            munmap((char *)huge, 5ul << 30);
        }
        printf("%d\n", sum);
    }
    if (!strcmp(mode, "gather by a high register")) {
        register __m512i index __asm__("zmm27") = _mm512_set1_epi32(argc + 1), bystander __asm__("zmm1") = index;
        register __m512i gathered __asm__("zmm0");
        __asm__("kxnorw %%k1, %%k1, %%k1; vpgatherdd 4080(%2,%3,4), %0%{%%k1%}"
                : "=&v"(gathered), "+v"(bystander) : "r"(pages), "v"(index) : "k1", "memory");
        __m512i a = gathered, b = bystander;
        printf("%d %d\n", _mm512_reduce_add_epi32(a), _mm512_reduce_add_epi32(b));
    }
    if (!strcmp(mode, "abort"))
        abort();
    if (!strcmp(mode, "divide"))
        return *last / (argc - 2);
    if (!strcmp(mode, "newer instruction"))
        __asm__ volatile("vpermb %zmm0, %zmm0, %zmm0");
    while (!strcmp(mode, "spin") && *last) {}
    return 0;
}
