// Gives each anchor box of an object detector its best labelled box and the offsets to regress.
// call: matchAnchors((void *)(f + 64), n / 4 + 1, (void *)f, 12, 0.4f, ints, (void *)out)
// tolerance: 0.001
// outliers: 0.001
struct Box {
    float x, y, width, height; // centre and size
};

static float intersectionOverUnion(Box a, Box b) {
    float left = max(a.x - a.width / 2, b.x - b.width / 2);
    float right = min(a.x + a.width / 2, b.x + b.width / 2);
    float top = max(a.y - a.height / 2, b.y - b.height / 2);
    float bottom = min(a.y + a.height / 2, b.y + b.height / 2);
    if (right <= left || bottom <= top)
        return 0;
    float shared = (right - left) * (bottom - top);
    return shared / (a.width * a.height + b.width * b.height - shared);
}

export void matchAnchors(const uniform Box anchors[], uniform int anchorCount, const uniform Box truths[],
                         uniform int truthCount, uniform float threshold, uniform int matches[], uniform Box targets[]) {
    foreach (i = 0 ... anchorCount) {
        Box anchor = anchors[i];
        int best = -1;
        float bestOverlap = threshold;
        for (int j = 0; j < truthCount; j++) {
            float overlap = intersectionOverUnion(anchor, truths[j]);
            if (overlap > bestOverlap) {
                bestOverlap = overlap;
                best = j;
            }
        }
        matches[i] = best;
        if (best >= 0) {
            Box truth = truths[best];
            targets[i].x = (truth.x - anchor.x) / anchor.width;
            targets[i].y = (truth.y - anchor.y) / anchor.height;
            targets[i].width = log(truth.width / anchor.width);
            targets[i].height = log(truth.height / anchor.height);
        }
    }
}
