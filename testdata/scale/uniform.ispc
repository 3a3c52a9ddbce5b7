// Scalar code.
export void f(uniform float a[], uniform int b[], uniform int n) {
    uniform float x = 0;
    // repeat
    if (b[@] > n)
        x += a[@];
    a[@ + 1] = x;
    // end
}
