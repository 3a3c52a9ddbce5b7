// provides: avg_up avg_down

// LLVM knows the unsigned forms, and gives them the averaging instructions.
#define AVERAGE(T, Wide) \
    static inline T avg_up(T a, T b) { return (T)(((Wide)a + (Wide)b + (Wide)1) / (Wide)2); } \
    static inline T avg_down(T a, T b) { return (T)(((Wide)a + (Wide)b) / (Wide)2); }

AVERAGE(int8, int16)
AVERAGE(uint8, uint16)
AVERAGE(int16, int32)
AVERAGE(uint16, uint32)
