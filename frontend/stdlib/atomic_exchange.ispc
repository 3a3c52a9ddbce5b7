// provides: atomic_swap_local atomic_swap_global atomic_compare_exchange_local atomic_compare_exchange_global
#include "atomic.isph"

typedef void *Address;

#define TWO_OPERANDS(EACH, T) EACH(T, compare), EACH(T, newval)

#define EXCHANGES(T, ...) \
    static inline uniform T atomic_swap_local(uniform T *uniform ptr, uniform T value) { \
        uniform T old = *ptr; \
        *ptr = value; \
        return old; \
    } \
    ATOMIC_INSTRUCTION(T, atomic_swap, xchg) \
    ATOMIC_IN_ORDER(T, atomic_swap, ONE_OPERAND) \
    static inline uniform T atomic_compare_exchange_local(uniform T *uniform ptr, uniform T compare, uniform T newval) { \
        uniform T old = *ptr; \
        if (old == compare) \
            *ptr = newval; \
        return old; \
    } \
    static inline uniform T atomic_compare_exchange_global(uniform T *uniform ptr, uniform T compare, uniform T newval) { \
        __replace(ptr, &compare, newval); \
        return compare; \
    } \
    ATOMIC_BY_LANES(T, atomic_compare_exchange_local, uniform, ptr, TWO_OPERANDS) \
    ATOMIC_BY_LANES(T, atomic_compare_exchange_global, uniform, ptr, TWO_OPERANDS) \
    ATOMIC_SCATTERED(T, atomic_compare_exchange, TWO_OPERANDS)

LONG_INTEGERS(EXCHANGES, )
LONG_FLOATS(EXCHANGES, )
EXCHANGES(Address, )
