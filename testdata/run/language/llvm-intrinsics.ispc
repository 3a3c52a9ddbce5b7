// flags: --enable-llvm-intrinsics
// An intrinsic's result has the type that its name spells, or else its first argument's.
#include "../library/expect.isph"

export uniform int check() {
    uniform int bits = 0x01020304 + hidden_zero;
    EXPECT(@llvm.bswap.i32(bits) == 0x04030201);
    EXPECT(@llvm.bswap.i32(bits + programIndex * 0) == 0x04030201);
    EXPECT(@llvm.copysign(1.d + programIndex, -2.d + programIndex * 0) == -1 - programIndex);
    EXPECT(@llvm.copysign(3., hidden_zero - 1.) == -3);
    EXPECT(@llvm.bswap.v2i32(bits + programIndex * 0) == 0x04030201);
    EXPECT(@llvm.vector.reduce.smax(programIndex + hidden_zero) == programCount - 1);

    uniform float<3> signs = {-1, 2, hidden_zero - 3}, sevens = 7;
    uniform float<3> copied = @llvm.copysign(sevens, signs);
    EXPECT(copied.x == -7 && copied.y == 7 && copied.z == -7);
    EXPECT(@llvm.fabs.v3f32(signs).z == 3 && @llvm.vector.reduce.fmax.v3f32(signs) == 2);
    return failures + ISPC_LLVM_INTRINSICS_ENABLED - 1;
}
