// Scores every document against a query by BM25 and returns the best score.
// call: out[0] = score(b, k, f, 6, out + 16, n, 524288.0f, 1.2f, 0.75f)
// tolerance: 0.001
// Each term has a row of bytes, one per document, whose low three bits are the term's frequency.
export uniform float score(const uniform uint8 postings[], const uniform int lengths[], const uniform float idf[],
                           uniform int termCount, uniform float scores[], uniform int documentCount,
                           uniform float meanLength, uniform float k1, uniform float b) {
    const uniform float base = k1 * (1 - b);
    const uniform float perByte = k1 * b / meanLength;
    const uniform float gain = k1 + 1;
    float best = 0;
    foreach (doc = 0 ... documentCount) {
        const float saturation = base + perByte * (float)lengths[doc];
        float sum = 0;
        for (uniform int term = 0; term < termCount; term++) {
            const uniform uint8 *uniform row = postings + term * documentCount;
            float frequency = (float)((int)row[doc] & 7);
            sum += idf[term] * frequency / (frequency + saturation);
        }
        sum *= gain;
        scores[doc] = sum;
        best = max(best, sum);
    }
    return reduce_max(best);
}
