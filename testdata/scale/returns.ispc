// Lanes that return early.
float f(float x, uniform float a[]) {
    // repeat
    if (x == @)
        return x * a[@];
    x += a[@ + 1];
    // end
    return x;
}
