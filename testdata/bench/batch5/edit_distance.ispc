// The Levenshtein distance, ignoring case, from a query to each word in a table of fixed-size, space-ended entries.
// call: distances(text, n / 32 + 1, 12, (const uint8_t *)"receive", 7, ints)
#define MAX_QUERY 32

static int lower(int c) {
    if (c >= 65 && c <= 90)
        return c + 32;
    return c;
}

export void distances(const uniform uint8 words[], uniform int count, uniform int entrySize, const uniform uint8 query[],
                      uniform int queryLength, uniform int result[]) {
    foreach (word = 0 ... count) {
        int length = min(queryLength, MAX_QUERY);
        int row[MAX_QUERY + 1];
        for (int j = 0; j <= length; j++)
            row[j] = j;

        for (int i = 0; i < entrySize; i++) {
            int c = words[word * entrySize + i];
            if (c == 32)
                break;
            int diagonal = row[0];
            row[0] = i + 1;
            for (int j = 1; j <= length; j++) {
                int cost = lower(c) == lower(query[j - 1]) ? 0 : 1;
                int best = min(min(row[j] + 1, row[j - 1] + 1), diagonal + cost);
                diagonal = row[j];
                row[j] = best;
            }
        }
        result[word] = row[length];
    }
}
