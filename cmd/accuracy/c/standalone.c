// Lets run.c run under an emulator that offers neither input nor files. The
// file REQUEST becomes its input, and the three kernels whose names start with
// PREFIX are linked in.
#include <stdio.h>
#include <string.h>

#define JOIN(a, b) a##b
#define KERNEL(prefix, form) JOIN(prefix, form)

extern char KERNEL(PREFIX, _varying)[], KERNEL(PREFIX, _uniform)[], KERNEL(PREFIX, _folded)[];
extern char request[], request_end[];
__asm__(".data; request: .incbin \"" REQUEST "\"; request_end: .previous");

__attribute__((constructor)) static void open_request(void) { stdin = fmemopen(request, request_end - request, "r"); }

void *__wrap_dlopen(const char *library, int flags) { return request; }

void *__wrap_dlsym(void *library, const char *symbol) {
    if (strstr(symbol, "_varying"))
        return KERNEL(PREFIX, _varying);
    return strstr(symbol, "_uniform") ? KERNEL(PREFIX, _uniform) : KERNEL(PREFIX, _folded);
}
