// One time step of particles under gravity and drag that bounce on a floor, as an array of structs.
// call: advance((void *)f, (void *)out, 0.1f, n / 2 + 1)
// outliers: 0.0001
struct Particle {
    float position[3];
    float velocity[3];
    float age;
};

export void advance(const uniform Particle before[], uniform Particle after[], uniform float dt, uniform int count) {
    foreach (i = 0 ... count) {
        Particle p = before[i];
        float speed = sqrt(p.velocity[0] * p.velocity[0] + p.velocity[1] * p.velocity[1] + p.velocity[2] * p.velocity[2]);
        p.velocity[1] -= 9.81f * dt;
        for (uniform int axis = 0; axis < 3; axis++) {
            p.velocity[axis] *= 1 - 0.2f * speed * dt;
            p.position[axis] += p.velocity[axis] * dt;
        }
        if (p.position[1] < 0) {
            p.position[1] = -p.position[1];
            p.velocity[1] *= -0.6f;
        }
        p.age += dt;
        after[i] = p;
    }
}
