// Damped, driven pendulums integrated by fourth-order Runge-Kutta.
// call: integrate(f, f + n, out, 0.05f, 12, n / 8 + 1)
// tolerance: 0.005
struct State {
    float angle, rate;
};

static inline State slope(State s, float time) {
    State change = {s.rate, -sin(s.angle) - 0.1f * s.rate + 0.5f * cos(0.7f * time)};
    return change;
}

static inline State moved(State s, State change, float dt) {
    State next = {s.angle + dt * change.angle, s.rate + dt * change.rate};
    return next;
}

export void integrate(const uniform float angles[], const uniform float rates[], uniform float finalAngles[],
                      uniform float dt, uniform int steps, uniform int count) {
    foreach (i = 0 ... count) {
        State s = {angles[i], rates[i]};
        for (uniform int step = 0; step < steps; step++) {
            float time = step * dt;
            State k1 = slope(s, time);
            State k2 = slope(moved(s, k1, dt / 2), time + dt / 2);
            State k3 = slope(moved(s, k2, dt / 2), time + dt / 2);
            State k4 = slope(moved(s, k3, dt), time + dt);
            s.angle += dt / 6 * (k1.angle + 2 * k2.angle + 2 * k3.angle + k4.angle);
            s.rate += dt / 6 * (k1.rate + 2 * k2.rate + 2 * k3.rate + k4.rate);
        }
        finalAngles[i] = s.angle;
    }
}
