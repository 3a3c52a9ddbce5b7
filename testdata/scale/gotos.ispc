// Many labels.
export void f(uniform float a[], uniform int b[], uniform int n) {
    // repeat
    if (b[@] > n) goto past@;
    a[@] += 1;
past@:
    a[@ + 1] *= 2;
    // end
}
