// Yield to maturity by bisection, in double precision, for bonds of 1 to 30 coupons.
// call: yields(d, d + n, k, doubles, n / 16 + 1)
// outliers: 0.001
static double presentValue(double coupon, int periods, double rate) {
    double discount = 1.0d / (1.0d + rate), factor = 1, value = 0;
    for (int period = 0; period < periods; period++) {
        factor *= discount;
        value += coupon * factor;
    }
    return value + 100 * factor;
}

export void yields(const uniform double prices[], const uniform double coupons[], const uniform int terms[],
                   uniform double rates[], uniform int count) {
    foreach (i = 0 ... count) {
        double price = 80 + 20 * prices[i], coupon = 1 + 6 * coupons[i];
        int periods = 1 + terms[i] % 30;
        double low = 0, high = 0.5d;
        while (high - low > 0.000001d) {
            double middle = 0.5d * (low + high);
            if (presentValue(coupon, periods, middle) > price)
                low = middle;
            else
                high = middle;
        }
        rates[i] = low;
    }
}
