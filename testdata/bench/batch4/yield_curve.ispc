// Present values of cash flows, interpolating rates on a curve of eleven uneven tenors.
// call: doubles[0] = presentValue(d, d + n, d + 2 * n, n)
static const uniform double tenors[11] = {0, 0.25d, 0.5d, 1, 2, 3, 5, 7, 10, 20, 30};

static inline double rateAt(const uniform double rates[], double time) {
    int right = 1;
    while (right < 10 && tenors[right] < time)
        right++;
    double share = (time - tenors[right - 1]) / (tenors[right] - tenors[right - 1]);
    return 0.05d * (rates[right - 1] + share * (rates[right] - rates[right - 1]));
}

export uniform double presentValue(const uniform double amounts[], const uniform double times[],
                                   const uniform double rates[], uniform int count) {
    double total = 0;
    foreach (i = 0 ... count) {
        double years = 30 * times[i];
        total += amounts[i] * exp(-rateAt(rates, years) * years);
    }
    return reduce_add(total);
}
