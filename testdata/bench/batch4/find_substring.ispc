// Counts the places where a pattern occurs in a text, by the obvious loop.
// call: ints[0] = 1 + occurrences(text, n, (const uint8_t *)"the ", 4)
static bool matchesAt(const uniform uint8 text[], int start, const uniform uint8 pattern[], int length) {
    for (int j = 0; j < length; j++) {
        if (text[start + j] != pattern[j])
            return false;
    }
    return true;
}

export uniform int occurrences(const uniform uint8 text[], uniform int starts, const uniform uint8 pattern[],
                               uniform int patternLength) {
    int found = 0;
    foreach (i = 0 ... starts) {
        if (matchesAt(text, i, pattern, patternLength))
            found++;
    }
    return reduce_add(found);
}
