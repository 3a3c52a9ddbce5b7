// Each form of each atomic acts as if the active lanes took turns in order.
#include "expect.isph"

#define OPERAND(T, lane) (T)(((lane) * 11 + 5 + hidden_zero) % 29 - 8)
#define START 6

enum Operation { ADD, SUBTRACT, MIN, MAX, AND, OR, XOR, SWAP, SWAP_FOR_START };

template <typename T> static inline uniform T after(uniform Operation op, uniform T now, uniform T x) {
    switch (op) {
    case ADD: return now + x;
    case SUBTRACT: return now - x;
    case MIN: return min(now, x);
    case MAX: return max(now, x);
    case AND: return (uniform int64)now & (uniform int64)x;
    case OR: return (uniform int64)now | (uniform int64)x;
    case XOR: return (uniform int64)now ^ (uniform int64)x;
    case SWAP: return x;
    default: return now == START ? x : now;
    }
}

// Replays the lanes' turns on so many cells, and then resets the cells.
template <typename T>
static noinline void replay(T old, uniform T cell[], uniform int cells, uniform Operation op, uniform int line) {
    uniform T model[2] = {START, START}, olds[programCount];
#pragma nounroll
    EACH_LANE(lane) {
        if ((lanemask() >> lane & 1) != 0) {
            olds[lane] = model[lane % cells];
            model[lane % cells] = after<T>(op, olds[lane], OPERAND(uniform T, lane));
        }
    }
    expect(old == olds[programIndex] && cell[0] == model[0] && cell[1] == model[1], line);
    cell[0] = cell[1] = START;
}

// Lanes share one cell, and then alternate between two.
#define TURNS(function, op, ...) \
    replay<T>(function(&cell[0], __VA_ARGS__), cell, 1, op, __LINE__); \
    replay<T>(function(&cell[programIndex & 1], __VA_ARGS__), cell, 2, op, __LINE__);
#define BOTH_SCOPES(name, ...) TURNS(name##_local, __VA_ARGS__) TURNS(name##_global, __VA_ARGS__)

template <typename T> static noinline void arithmetic() {
    uniform T cell[2] = {START, START};
    T x = OPERAND(T, programIndex);
    BOTH_SCOPES(atomic_add, ADD, x)
    BOTH_SCOPES(atomic_subtract, SUBTRACT, x)
    BOTH_SCOPES(atomic_min, MIN, x)
    BOTH_SCOPES(atomic_max, MAX, x)
    BOTH_SCOPES(atomic_swap, SWAP, x)
    BOTH_SCOPES(atomic_compare_exchange, SWAP_FOR_START, (T)START, x)
}

template <typename T> static noinline void bitwise() {
    uniform T cell[2] = {START, START};
    T x = OPERAND(T, programIndex);
    BOTH_SCOPES(atomic_and, AND, x)
    BOTH_SCOPES(atomic_or, OR, x)
    BOTH_SCOPES(atomic_xor, XOR, x)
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
            arithmetic<int32>();
            arithmetic<uint64>();
            arithmetic<float>();
            bitwise<int32>();
        }
    }
    once_for_the_gang();
    return failures;
}
