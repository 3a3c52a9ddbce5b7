// Many foreach loops in one function.
export void f(uniform float a[], uniform int b[], uniform int n) {
    // repeat
    uniform float s@ = a[@];
    foreach (i = 0 ... n) {
        float x = a[i];
        while (x > s@) x *= 0.5;
        a[i] = x;
    }
    // end
}
