// Each form of each atomic acts as if the active lanes took turns in order.
#include "expect.isph"

#define OPERAND(T, lane) (T)(((lane) * 11 + 5 + hidden_zero) % 29 - 8)
#define START 6

// Lanes share one cell, and then alternate between two. next is the cell's new value, from now and x.
#define TURNS(T, function, next, ...) \
    for (uniform int cells = 1; cells <= 2; cells++) { \
        uniform T model[2] = {START, START}, cell[2] = {START, START}, olds[programCount]; \
        EACH_LANE_IN(mask, lane) { \
            uniform T now = model[lane % cells], x = OPERAND(uniform T, lane); \
            olds[lane] = now; \
            model[lane % cells] = next; \
        } \
        T x = OPERAND(T, programIndex), old; \
        if (cells == 1) \
            old = function(&cell[0], __VA_ARGS__); \
        else \
            old = function(&cell[programIndex & 1], __VA_ARGS__); \
        EXPECT(old == olds[programIndex] && cell[0] == model[0] && cell[1] == model[1]); \
    }
#define BOTH_SCOPES(T, name, ...) TURNS(T, name##_local, __VA_ARGS__) TURNS(T, name##_global, __VA_ARGS__)

template <typename T> static noinline void arithmetic(uniform int mask) {
    BOTH_SCOPES(T, atomic_add, now + x, x)
    BOTH_SCOPES(T, atomic_subtract, now - x, x)
    BOTH_SCOPES(T, atomic_min, min(now, x), x)
    BOTH_SCOPES(T, atomic_max, max(now, x), x)
    BOTH_SCOPES(T, atomic_swap, x, x)
    BOTH_SCOPES(T, atomic_compare_exchange, now == START ? x : now, (T)START, x)
}

static noinline void bitwise(uniform int mask) {
    BOTH_SCOPES(int64, atomic_and, now & x, x)
    BOTH_SCOPES(uint32, atomic_or, now | x, x)
    BOTH_SCOPES(int32, atomic_xor, now ^ x, x)
}

static void once_for_the_gang() {
    uniform int counter = 10;
    EXPECT(atomic_add_global(&counter, 1) == 10 && atomic_subtract_local(&counter, 4) == 11 && counter == 7);
    EXPECT(atomic_compare_exchange_global(&counter, 8, 0) == 7 && counter == 7);

    void *uniform place = NULL;
    void *uniform target = &counter;
    EXPECT(atomic_swap_global(&place, target) == NULL && place == target);
    EXPECT(atomic_compare_exchange_local(&place, target, (void *uniform)NULL) == target && place == NULL);
    memory_barrier();
}

export uniform int check() {
    for (uniform int mask = 0; mask < MASKS; mask++) {
        if (lanes_of(mask)) {
            arithmetic<int32>(mask);
            arithmetic<uint64>(mask);
            arithmetic<float>(mask);
            bitwise(mask);
        }
    }
    once_for_the_gang();
    return failures;
}
