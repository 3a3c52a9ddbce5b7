// Calls that are inlined, and calls that are not.
static float small(float x, int k) { return x > k ? x - k : x * x; }
noinline float apart(float x, uniform float a[]) { return x + a[0]; }
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        x = small(x, @);
        x = max(apart(x, a), sqrt(x));
        // end
        a[i] = x;
    }
}
