// Counts the lines and words of a text. The byte before the text must be readable.
// call: countWords(text + 1, n, ints)
static inline bool isSpace(uint8 c) {
    return c == 32 || (c >= 9 && c <= 13);
}

export void countWords(const uniform uint8 text[], uniform int length, uniform int totals[]) {
    int lines = 0, words = 0;
    foreach (i = 0 ... length) {
        if (text[i] == 10)
            lines++;
        if (!isSpace(text[i]) && isSpace(text[i - 1]))
            words++;
    }
    totals[0] = reduce_add(lines);
    totals[1] = reduce_add(words);
    totals[2] = length;
}
