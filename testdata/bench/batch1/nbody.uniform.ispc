// nbody with `uniform` written on the counter.
struct Vec3 {
    float x, y, z;
};

struct Body {
    Vec3 position;
    float mass;
};

export void accelerate(const uniform Vec3 particles[], uniform int count, const uniform Body bodies[],
                       uniform int bodyCount, uniform Vec3 accelerations[]) {
    foreach (i = 0 ... count) {
        Vec3 p = particles[i];
        Vec3 a = {0, 0, 0};
        for (uniform int j = 0; j < bodyCount; j++) {
            float dx = bodies[j].position.x - p.x;
            float dy = bodies[j].position.y - p.y;
            float dz = bodies[j].position.z - p.z;
            float inverse = 1.0f / sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = bodies[j].mass * inverse * inverse * inverse;
            a.x += pull * dx;
            a.y += pull * dy;
            a.z += pull * dz;
        }
        accelerations[i] = a;
    }
}
