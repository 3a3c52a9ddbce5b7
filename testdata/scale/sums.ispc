// Loops whose sums start uniform, and each depend on the one before.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        float s@ = 0;
        for (uniform int j = 0; j < n; j++)
            s@ += x;
        x = s@ * 0.5;
        // end
        a[i] = x;
    }
}
