// The dot products, with the instructions that take bytes of one sign.
// targets: neon-i32x8
// flags: --cpu=cortex-a55
#include "dot-products.ispc"
