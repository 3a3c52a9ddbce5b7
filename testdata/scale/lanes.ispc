// Cross-lane operations, which keep variables in memory.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        if (x > @)
            x += rotate(x, 1);
        unmasked { k += @; }
        x += reduce_add(x) + k;
        // end
        a[i] = x;
    }
}
