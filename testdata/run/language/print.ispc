// targets: avx2-i32x4 neon-i32x4
// print shows every type, and marks the inactive lanes.
enum Size { Small, Large };

export uniform int check() {
    uniform int<3> v = {1, -2, 3};
    print("plain \"text\"\n");
    print("% % % % %\n", true, (int8)-3, 4000000000u, -5000000000ll, 0xffffffffffffffffull);
    print("%, %, % and % %\n", 1.5f16, 0.25, -1e3d, Large, v);
    if (programIndex % 2 == 1)
        print("% %\n%\n", programIndex, programIndex > 1, programIndex * 0.5);
    return 0;
}
