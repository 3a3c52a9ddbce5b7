// European call and put prices in double precision.
// call: price(d, d + n, d + 2 * n, 0.03, 0.25, doubles, doubles + n, n)
static inline double normalCDF(double x) {
    double t = 1.0d / (1.0d + 0.2316419d * abs(x));
    double series = t * (0.319381530d + t * (-0.356563782d + t * (1.781477937d + t * (-1.821255978d + t * 1.330274429d))));
    double tail = 0.3989422804014327d * exp(-0.5d * x * x) * series;
    return x < 0 ? tail : 1.0d - tail;
}

export void price(const uniform double spots[], const uniform double strikes[], const uniform double years[],
                  uniform double rate, uniform double volatility, uniform double calls[], uniform double puts[],
                  uniform int count) {
    foreach (i = 0 ... count) {
        double spot = 50 + 100 * spots[i], strike = 50 + 100 * strikes[i], t = 0.25d + years[i];
        double spread = volatility * sqrt(t);
        double d1 = (log(spot / strike) + (rate + 0.5d * volatility * volatility) * t) / spread;
        double discounted = strike * exp(-rate * t);
        double call = spot * normalCDF(d1) - discounted * normalCDF(d1 - spread);
        calls[i] = call;
        puts[i] = call - spot + discounted;
    }
}
