// Many macros, and many instances of a template.
template <int N> float scaled(float x) { return x * N; }
// repeat
#define FACTOR@ (@ + 1)
float f@(float x) {
    return scaled<FACTOR@>(x);
}
// end
