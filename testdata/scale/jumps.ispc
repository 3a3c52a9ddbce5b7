// Lanes that leave one loop at many places.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        for (int j = 0; j < k; j++) {
        // repeat
            if (x == @) break;
            if (x < a[@]) continue;
            x += j;
        // end
        }
        a[i] = x;
    }
}
