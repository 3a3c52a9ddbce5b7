// Prices American put options on a binomial tree.
// call: pricePuts(f, f + n, f + 2 * n, out, n / 128 + 1, 0.03f, 32)
// tolerance: 0.005
#define MAX_STEPS 64

static float americanPut(float spot, float strike, float years, float rate, float volatility, int steps) {
    float dt = years / steps;
    float up = exp(volatility * sqrt(dt));
    float growth = exp(rate * dt);
    float p = (growth - 1 / up) / (up - 1 / up);

    float value[MAX_STEPS + 1];
    for (int j = 0; j <= steps; j++)
        value[j] = max(strike - spot * pow(up, (float)(2 * j - steps)), 0.0f);

    for (int step = steps - 1; step >= 0; step--) {
        float price = spot * pow(up, (float)-step);
        for (int j = 0; j <= step; j++) {
            float hold = (p * value[j + 1] + (1 - p) * value[j]) / growth;
            value[j] = max(hold, strike - price);
            price *= up * up;
        }
    }
    return value[0];
}

export void pricePuts(const uniform float moneyness[], const uniform float expiry[], const uniform float risk[],
                      uniform float prices[], uniform int count, uniform float rate, uniform int steps) {
    foreach (i = 0 ... count) {
        float spot = 0.75f + 0.5f * moneyness[i];
        prices[i] = americanPut(spot, 1, 0.25f + 2 * expiry[i], rate, 0.1f + 0.4f * risk[i], min(steps, MAX_STEPS));
    }
}
