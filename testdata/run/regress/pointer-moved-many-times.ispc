// Past some length, a chain of moves of a pointer becomes one move by their sum.
#define TEN(s) s s s s s s s s s s

noinline float wander(uniform float a[], uniform int forth, int back) {
    uniform float *p = a + programIndex;
    float sum = 0;
    TEN(TEN(p += forth; sum += *p; p += back; p++;))
    return sum;
}

export uniform int check() {
    uniform float a[100 + 7 + programCount];
    foreach (i = 0 ... 100 + 7 + programCount) a[i] = i;
    uniform int wrong = any(wander(a, 7, -7) != 100 * (7 + programIndex) + 4950);
    int odd = programIndex & 1;
    return wrong + 2 * any(wander(a, 3, -3 - odd) != 100 * (3 + programIndex) + (1 - odd) * 4950);
}
