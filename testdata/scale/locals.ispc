// Variables that are all alive at once.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        // repeat
        float v@ = x * @.5;
        // end
        if (x > k) {
            // repeat
            v@ += 1;
            // end
        }
        // repeat
        x = x * v@ + 1;
        // end
        a[i] = x;
    }
}
