// Many small kernels.
// repeat
export void f@(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i] * 0.5;
        if (x > 0) x = sqrt(x) + b[i];
        else x -= a[b[i]];
        for (uniform int k = 0; k < n; k++)
            x = min(x, a[k] + @);
        a[i] = x;
    }
}
// end
