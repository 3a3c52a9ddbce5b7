// flags: --enable-llvm-intrinsics
// An intrinsic's result has the type that its name spells, or else its first argument's.
#include "../library/expect.isph"

export uniform int check() {
    uniform int bits = 0x01020304 + hidden_zero;
    EXPECT(@llvm.bswap.i32(bits) == 0x04030201);
    EXPECT(@llvm.bswap.i32(bits + programIndex * 0) == 0x04030201);
    EXPECT(@llvm.copysign(1.d + programIndex, -2.d + programIndex * 0) == -1 - programIndex);
    EXPECT(@llvm.copysign(3., hidden_zero - 1.) == -3);
    return failures + ISPC_LLVM_INTRINSICS_ENABLED - 1;
}
