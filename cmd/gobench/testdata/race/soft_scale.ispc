// The kernel that measures the cost of a call.
export void soft_scale(uniform float out[], const uniform float x[], uniform float by, uniform int n) {
    foreach (i = 0 ... n)
        out[i] = by * x[i] / (1 + abs(x[i]));
}
