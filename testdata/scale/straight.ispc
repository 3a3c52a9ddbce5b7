// Arithmetic with no control flow.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        float v@ = x * @.5 + a[i + @];
        x = v@ - x;
        // end
        a[i] = x;
    }
}
