// What is computed from programIndex before a foreach starts again in each of the gangs that run side by side.
noinline void pick(uniform int n, uniform int last, const uniform int table[], uniform int out[]) {
    int clamped = min(programIndex, last), narrowed = (int8)programIndex;
    foreach (i = 0 ... n)
        out[i] = table[clamped] + 1000 * table[narrowed];
}

export uniform int check() {
    uniform int table[256], out[256];
    for (uniform int k = 0; k < 256; k++) table[k] = k;
    pick(256, 255, table, out);
    for (uniform int k = 0; k < 256; k++)
        if (out[k] != 1001 * (k % programCount)) return k + 1;
    return 0;
}
