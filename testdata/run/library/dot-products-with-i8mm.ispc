// The dot products, with the instruction that takes bytes of mixed signs.
// targets: neon-i32x4
// flags: --cpu=neoverse-v1
#include "dot-products.ispc"
