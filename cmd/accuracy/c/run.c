// usage: run LIBRARY FUNCTION TYPE COUNT
//
// Reads COUNT doubles x, then as many y. Writes the COUNT results of the function's
// varying kernel, as doubles, then those of its uniform and its folded kernel.
#include "types.h"

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    const Type *type = type_named(argv[3]);
    int n = atoi(argv[4]);
    double *wide = calloc(5 * n, sizeof(double)), *x = wide + 2 * n, *y = x + n, *out = y + n;
    if (fread(wide, 2 * sizeof(double), n, stdin) != (size_t)n)
        return 1;
    for (int i = 0; i < n; i++) {
        type->put(x, i, wide[i]);
        type->put(y, i, wide[n + i]);
    }
    const char *forms[] = {"varying", "uniform", "folded"};
    for (int form = 0; form < 3; form++) {
        char symbol[100];
        snprintf(symbol, sizeof symbol, "%s_%s_%s", argv[2], type->name, forms[form]);
        memset(out, 0, n * sizeof(double));
        load_kernel(argv[1], symbol)(x, y, out, n);
        for (int i = 0; i < n; i++)
            wide[i] = type->get(out, i);
        fwrite(wide, sizeof(double), n, stdout);
    }
    return fflush(stdout) != 0;
}
