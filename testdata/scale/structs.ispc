// Structs that are copied and passed.
struct Pair { float u, v; };
noinline static Pair turn(Pair p, float by) { Pair q = {p.v * by, p.u}; return q; }
export void f(uniform float a[], uniform int b[], uniform int n) {
    foreach (i = 0 ... n) {
        float x = a[i];
        int k = b[i];
        Pair p = {x, x};
        // repeat
        Pair q@ = turn(p, @);
        p = q@;
        // end
        x = p.u;
        a[i] = x;
    }
}
