// The nearest of 12 centroids for points of run-time dimension, in C style.
// call: assign(f, n / 4 + 1, f + 2 * n, 12, 6, ints)
// outliers: 0.0001
static float squaredDistance(const uniform float points[], int point, const uniform float centroids[], int centroid,
                             int dimensions) {
    float sum = 0;
    for (int j = 0; j < dimensions; j++) {
        float difference = points[point * dimensions + j] - centroids[centroid * dimensions + j];
        sum += difference * difference;
    }
    return sum;
}

export void assign(const uniform float points[], uniform int count, const uniform float centroids[],
                   uniform int centroidCount, uniform int dimensions, uniform int labels[]) {
    foreach (i = 0 ... count) {
        float least = 1e30f;
        int label = 0;
        for (int c = 0; c < centroidCount; c++) {
            float distance = squaredDistance(points, i, centroids, c, dimensions);
            if (distance < least) {
                least = distance;
                label = c;
            }
        }
        labels[i] = label;
    }
}
