// A pointer that is moved again and again.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        uniform float *uniform p = a;
        // repeat
        p += n;
        x += p[i];
        // end
        a[i] = x;
    }
}
