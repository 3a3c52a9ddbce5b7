// The mean vote of eight complete decision trees of depth six, over rows of four features.
// call: predict(f, k, f + 512, 8, 6, f + 1024, 4, out, n / 4 + 1)
export void predict(const uniform float thresholds[], const uniform int splitFeatures[], const uniform float leaves[],
                    uniform int treeCount, uniform int depth, const uniform float samples[], uniform int featureCount,
                    uniform float predictions[], uniform int count) {
    uniform int treeSize = 1 << depth;
    foreach (i = 0 ... count) {
        float votes = 0;
        for (uniform int tree = 0; tree < treeCount; tree++) {
            int node = 1;
            for (uniform int level = 0; level < depth; level++) {
                int feature = splitFeatures[tree * treeSize + node] & (featureCount - 1);
                bool right = samples[i * featureCount + feature] > thresholds[tree * treeSize + node];
                node = 2 * node + (right ? 1 : 0);
            }
            votes += leaves[tree * treeSize + node - treeSize];
        }
        predictions[i] = votes / treeCount;
    }
}
