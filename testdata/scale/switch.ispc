// One switch on a varying value.
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        switch (k) {
        // repeat
        case @:
            x = x * @ + 1;
            break;
        // end
        }
        a[i] = x;
    }
}
