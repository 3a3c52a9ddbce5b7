// The three floating-point types, by name.
#include "ulps.h"
#include <float.h>

typedef struct {
    const char *name;
    Format format;
    void (*put)(void *array, int i, long double value);
    double (*get)(const void *array, int i);
} Type;

#define ACCESS(T)                                                                    \
    static void put_##T(void *array, int i, long double value) { ((T *)array)[i] = value; } \
    static double get_##T(const void *array, int i) { return ((const T *)array)[i]; }
ACCESS(_Float16) ACCESS(float) ACCESS(double)

static const Type types[] = {
    {"float16", {0x1p-10, 0x1p-14, 65504}, put__Float16, get__Float16},
    {"float", {FLT_EPSILON, FLT_MIN, FLT_MAX}, put_float, get_float},
    {"double", {DBL_EPSILON, DBL_MIN, DBL_MAX}, put_double, get_double},
};

static const Type *type_named(const char *name) {
    const Type *type = types;
    while (strcmp(type->name, name) != 0)
        type++;
    return type;
}
