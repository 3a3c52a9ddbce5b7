// Gathers from neighbouring addresses.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        x += a[k + @];
        // end
        a[i] = x;
    }
}
