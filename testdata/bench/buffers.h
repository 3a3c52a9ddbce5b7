// The arrays that a kernel's "// call:" line may name. Each has at least
// 4 * n + 65536 elements (b, text and bytes have 16 * n + 65536) and is aligned to 64 bytes.
#include <stdint.h>

typedef struct {
    // Inputs, the same on every run.
    const float *f;      // uniform in (0, 1]
    const int *k;        // uniform in [0, 2^20)
    const uint8_t *b;    // uniform bytes
    const int16_t *s;    // uniform shorts
    const double *d;     // uniform in (0, 1]
    const int *sorted;   // starts at 0 and rises by 0 to 15
    const uint8_t *text; // letters, digits, spaces, punctuation and newlines

    // Outputs, zero before the first call.
    float *out;
    double *doubles;
    int *ints;
    uint8_t *bytes;
} Buffers;

// Entry is the type of the function `entry`, which wraps a kernel's call line.
// w * h is n, as the sides of an image.
typedef void Entry(int n, int w, int h, const Buffers *buffers);
