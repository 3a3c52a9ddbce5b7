// provides: aos_to_soa2 aos_to_soa3 aos_to_soa4 soa_to_aos2 soa_to_aos3 soa_to_aos4
#include "overloads.isph"

// The optimiser turns each group of strided accesses into whole vectors and
// shuffles. Every field is loaded before any is stored, to keep the group together.
#define FIELDS2(EACH, T) EACH(T, 2, 0), EACH(T, 2, 1)
#define FIELDS3(EACH, T) EACH(T, 3, 0), EACH(T, 3, 1), EACH(T, 3, 2)
#define FIELDS4(EACH, T) EACH(T, 4, 0), EACH(T, 4, 1), EACH(T, 4, 2), EACH(T, 4, 3)

#define FIELD_POINTER(T, count, k) varying T *uniform v##k
#define FIELD_VALUE(T, count, k) T v##k
#define LOAD_FIELD(T, count, k) field##k = (a + k)[count * programIndex]
#define DELIVER_FIELD(T, count, k) *v##k = field##k
#define STORE_FIELD(T, count, k) (a + k)[count * programIndex] = v##k

#define TRANSPOSE(T, count) \
    static inline void aos_to_soa##count(const uniform T a[], FIELDS##count(FIELD_POINTER, T)) { \
        unmasked { \
            T FIELDS##count(LOAD_FIELD, T); \
            FIELDS##count(DELIVER_FIELD, T); \
        } \
    } \
    static inline void soa_to_aos##count(FIELDS##count(FIELD_VALUE, T), uniform T a[]) { \
        unmasked { FIELDS##count(STORE_FIELD, T); } \
    }
#define TRANSPOSES(T) TRANSPOSE(T, 2) TRANSPOSE(T, 3) TRANSPOSE(T, 4)

TRANSPOSES(int32)
TRANSPOSES(int64)
TRANSPOSES(float)
TRANSPOSES(double)
