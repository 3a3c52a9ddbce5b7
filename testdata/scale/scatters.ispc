// Scatters to neighbouring addresses.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        a[k + @] = x + @;
        // end
        a[i] = x;
    }
}
