// Varying ifs that load and store.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        float v@ = x * @.5;
        if (v@ > k)
            x = v@ + a[i + @];
        else
            b[i] = k++;
        // end
        a[i] = x;
    }
}
