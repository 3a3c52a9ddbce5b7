// The position of each key in a sorted array: a chain of dependent gathers.
// call: lowerBounds(sorted, 50000, k, ints, n)
static int lowerBound(const uniform int values[], uniform int count, int key) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (values[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

export void lowerBounds(const uniform int values[], uniform int valueCount, const uniform int keys[],
                        uniform int positions[], uniform int count) {
    foreach (i = 0 ... count)
        positions[i] = lowerBound(values, valueCount, keys[i] >> 2);
}
