// Runs two builds of one kernel, linked in as `reference` and `candidate`, under an emulator.
//
//   once BUFFERS TOLERANCE N...   compares their outputs at each size, printing what race.c does
//   once BUFFERS trace N          calls each once and exits, so that the calls can be traced
#include <unistd.h>

#include "workload.h"

Entry reference, candidate;

static void trace(int n, const char *names) {
    Workload work = newWorkload(n, names);
#ifdef __x86_64__
    __asm__ volatile("pushfq; orq $0x100, (%%rsp); popfq" ::: "memory"); // the trap flag
#endif
    call(reference, n, &work);
    call(candidate, n, &work);
    _exit(0);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: once BUFFERS TOLERANCE|trace N...\n", stderr);
        return 2;
    }
    if (!strcmp(argv[2], "trace"))
        trace(atoi(argv[3]), argv[1]);
    int largest = 0;
    for (int i = 3; i < argc; i++)
        largest = fmax(largest, atoi(argv[i]));
    Workload work = newWorkload(largest, argv[1]), want = work;
    allocateOutputs(&want, argv[1]);
    for (int i = 3; i < argc; i++) {
        clearOutputs(&want);
        clearOutputs(&work);
        call(reference, atoi(argv[i]), &want);
        call(candidate, atoi(argv[i]), &work);
        Agreement a = compare(&work, &want, atof(argv[2]));
        printf("result 0 %zu %zu\n", a.written, a.wrong);
    }
    return 0;
}
