// The mask of a strided store must be off for the bytes between its elements.
// targets: avx512skx-x8 avx512skx-x4 avx512skx-x16 avx2-i32x8
struct Wide { uint8 flag; uint8 rest[15]; };
struct Narrow { uint8 flag; uint8 rest[3]; };

noinline void mark(uniform int n, const uniform int keys[], uniform Wide wide[], uniform Narrow narrow[]) {
    foreach (i = 0 ... n) {
        if ((uint8)keys[i] < (uint8)3) {
            wide[i].flag = 1;
            narrow[i].flag = 1;
        }
    }
}

export uniform int check() {
    uniform int keys[80];
    uniform Wide wide[80];
    uniform Narrow narrow[80];
    for (uniform int k = 0; k < 80; k++) keys[k] = k % 5;
    memset(wide, 7, sizeof(wide));
    memset(narrow, 7, sizeof(narrow));
    mark(77, keys, wide, narrow);
    for (uniform int k = 0; k < 80; k++) {
        uniform int flag = k < 77 && k % 5 < 3 ? 1 : 7;
        if (wide[k].flag != flag || narrow[k].flag != flag) return 1;
        for (uniform int j = 0; j < 15; j++)
            if (wide[k].rest[j] != 7 || narrow[k].rest[j % 3] != 7) return 2;
    }
    return 0;
}
