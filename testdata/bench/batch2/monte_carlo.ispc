// Payoffs of an Asian option along random price paths: xorshift, Box-Muller and exp at each step.
// call: simulate(100, 95, 0.03f, 0.25f, 16, out, n / 8 + 1)
// outliers: 0.005
static inline float nextUniform(uint32 &state) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return ((state >> 8) + 1) * (1.0f / 16777216);
}

static inline float nextNormal(uint32 &state) {
    float radius = sqrt(-2 * log(nextUniform(state)));
    return radius * cos(2 * PI * nextUniform(state));
}

export void simulate(uniform float spot, uniform float strike, uniform float rate, uniform float volatility,
                     uniform int steps, uniform float payoffs[], uniform int paths) {
    uniform float dt = 1.0f / steps;
    uniform float drift = (rate - 0.5f * volatility * volatility) * dt, shock = volatility * sqrt(dt);
    foreach (path = 0 ... paths) {
        uint32 state = (uint32)(path + 1) * 2654435761u;
        float price = spot, total = 0;
        for (uniform int step = 0; step < steps; step++) {
            price *= exp(drift + shock * nextNormal(state));
            total += price;
        }
        payoffs[path] = max(total / steps - strike, 0.0f) * exp(-rate);
    }
}
