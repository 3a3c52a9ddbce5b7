// soft_scale measures the cost of a call.
export void soft_scale(uniform float out[], const uniform float x[], uniform float by, uniform int n) {
    foreach (i = 0 ... n)
        out[i] = by * x[i] / (1 + abs(x[i]));
}

// Nothing bounds this loop, so a call detaches from the scheduler. It stops at once.
export uniform int skip_large(const uniform float x[]) {
    uniform int i = 0;
    while (x[i] > 1)
        i++;
    return i;
}
