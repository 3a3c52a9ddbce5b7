// min and max against a constant must give the constant for any NaN, quiet or not.
extern "C" void * uniform guarded_alloc(uniform int64 bytes);

export uniform int check() {
    uniform int zero = *((uniform int * uniform)guarded_alloc(4));
    float signalling = floatbits(0x7f800001 + zero + programIndex);
    if (any(intbits(min(signalling, 1.f)) != intbits(1.f))) return 1;
    return any(intbits(max(signalling, -2.f)) != intbits(-2.f)) ? 2 : 0;
}
