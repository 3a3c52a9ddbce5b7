// Many static functions and tables, all used by one kernel.
// repeat
static const uniform float table@[] = {@, 1, 2, 3};
static float g@(float x) {
    return x * table@[(int)x & 3];
}
// end
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        // repeat
        x = g@(x);
        // end
        a[i] = x;
    }
}
