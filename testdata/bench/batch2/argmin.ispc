// The first smallest element, stepping by programCount as experts do.
// call: ints[0] = 1 + indexOfMinimum(f, n)
export uniform int indexOfMinimum(const uniform float values[], uniform int count) {
    float least = 1e30f;
    int where = 0;
    uniform int whole = count - count % programCount;
    for (uniform int base = 0; base < whole; base += programCount) {
        float value = values[base + programIndex];
        if (value < least) {
            least = value;
            where = base + programIndex;
        }
    }
    int last = whole + programIndex;
    if (last < count && values[last] < least) {
        least = values[last];
        where = last;
    }
    return reduce_min(least == reduce_min(least) ? where : count);
}
