// A streamed gang may start at any element.
#define COPY(T)                                                              \
    noinline void copy(uniform T to[], uniform T from[]) {                   \
        streaming_store(to, (T)(streaming_load(from) + 1));                  \
    }                                                                        \
    uniform int check_##T() {                                                \
        uniform T from[programCount + 64], to[programCount + 64];            \
        uniform int wrong = 0;                                               \
        foreach (i = 0 ... programCount + 64)                                \
            from[i] = i % 100;                                               \
        for (uniform int at = 0; at < 64; at++) {                            \
            copy(to + 63 - at, from + at);                                   \
            for (uniform int i = 0; i < programCount; i++)                   \
                wrong += to[63 - at + i] != (at + i) % 100 + 1;              \
        }                                                                    \
        return wrong;                                                        \
    }

COPY(int8)
COPY(int16)
COPY(float)
COPY(double)

export uniform int check() { return check_int8() + check_int16() + check_float() + check_double(); }
