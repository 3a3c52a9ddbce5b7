/* Runs the generated programs that it is linked with, taking no input, as an emulator may give none.
 *
 * For each entry of `programs`, `calls` has a struct call and then each buffer's bytes. It runs twice:
 * with every buffer ending at an unreadable page, and with every buffer starting after one.
 * Each run writes an int32 to standard output, which is 0 or the signal that stopped it,
 * and then each buffer's bytes. */
#define _DEFAULT_SOURCE
#define _XOPEN_SOURCE 700
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { BUFFERS = 24, ARENA = 1 << 20, CPU_SECONDS = 2 };

struct call {
    int32_t n, k, count;
    int32_t size[BUFFERS];
    int32_t memory[BUFFERS]; /* the buffer whose memory each one uses */
};

/* A program ignores the pointers beyond its own. */
#define EIGHT(f, i) f(i), f(i + 1), f(i + 2), f(i + 3), f(i + 4), f(i + 5), f(i + 6), f(i + 7)
#define EACH(f) EIGHT(f, 0), EIGHT(f, 8), EIGHT(f, 16)
#define TYPE(i) char *
#define POINTER(i) buffer[i]
typedef void program(int32_t, int32_t, EACH(TYPE));

extern program *const programs[]; /* ends with NULL */
extern const char calls[];

static sigjmp_buf escape;
static char *arena[BUFFERS];
static const char *input[BUFFERS];

static void stop(int signal) { siglongjmp(escape, signal); }

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "runner: %s\n", what);
        exit(1);
    }
}

static void set_timer(int seconds) { setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {seconds, 0}}, NULL); }

static void run(program *entry, const struct call *c, int at_end) {
    static char *buffer[BUFFERS];
    for (int i = 0; i < c->count; i++) {
        buffer[i] = arena[c->memory[i]] + (at_end ? ARENA - c->size[i] : 0);
        memcpy(buffer[i], input[c->memory[i]], c->size[i]);
    }
    set_timer(CPU_SECONDS);
    int32_t status = sigsetjmp(escape, 1);
    if (status == 0)
        entry(c->n, c->k, EACH(POINTER));
    set_timer(0);
    fwrite(&status, sizeof status, 1, stdout);
    for (int i = 0; i < c->count; i++)
        fwrite(buffer[i], 1, c->size[i], stdout);
}

int main(void) {
    char *space = mmap(NULL, (2 * BUFFERS + 1) * ARENA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(space != MAP_FAILED, "mmap failed");
    for (int i = 0; i < BUFFERS; i++) {
        arena[i] = space + (2 * i + 1) * ARENA;
        require(mprotect(arena[i], ARENA, PROT_READ | PROT_WRITE) == 0, "mprotect failed");
    }

    static char stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = stop, .sa_flags = SA_ONSTACK}, NULL);

    const char *next = calls;
    for (program *const *entry = programs; *entry != NULL; entry++) {
        struct call c;
        memcpy(&c, next, sizeof c);
        next += sizeof c;
        for (int i = 0; i < c.count; next += c.size[i++]) {
            require(c.size[i] <= ARENA, "a buffer is too long");
            input[i] = next;
        }
        run(*entry, &c, 1);
        run(*entry, &c, 0);
    }
    return 0;
}
