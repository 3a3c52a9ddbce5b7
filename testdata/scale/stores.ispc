// Loads and stores of a local array and of a parameter.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        float t[64];
        // repeat
        t[@ % 64] = x + a[i + @];
        b[i + n * @] = t[k & 63];
        // end
        a[i] = x;
    }
}
