// Varying and uniform loops, one after another.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        while (x > @)
            x *= 0.5;
        for (uniform int j = 0; j < n; j++)
            x += a[j + @];
        // end
        a[i] = x;
    }
}
