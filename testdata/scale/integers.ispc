// Integer arithmetic, with ranges to follow and divisions to replace.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        k = (k + (uint8)b[i + @] * 3) / 7;
        x += k % n;
        // end
        a[i] = x;
    }
}
