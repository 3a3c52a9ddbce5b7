// ray_spheres with `uniform` written on everything that the lanes share.
struct Vec3 {
    float x, y, z;
};

struct Sphere {
    Vec3 centre;
    float radius;
};

static inline Vec3 vec3(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}

static inline Vec3 operator-(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 operator*(Vec3 a, float s) { return vec3(a.x * s, a.y * s, a.z * s); }
static inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec3 normalize(Vec3 v) { return v * (1.0f / sqrt(dot(v, v))); }
static inline uniform float dot(uniform Vec3 a, uniform Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static bool intersect(uniform Sphere sphere, uniform Vec3 origin, Vec3 direction, float &distance) {
    uniform Vec3 offset = {origin.x - sphere.centre.x, origin.y - sphere.centre.y, origin.z - sphere.centre.z};
    uniform float radius = 0.05f + 0.15f * sphere.radius;
    float b = dot(offset, direction);
    float discriminant = b * b - dot(offset, offset) + radius * radius;
    if (discriminant < 0)
        return false;
    float t = -b - sqrt(discriminant);
    if (t < 0 || t >= distance)
        return false;
    distance = t;
    return true;
}

export void render(const uniform Sphere spheres[], uniform int sphereCount, uniform float image[],
                   uniform int width, uniform int height) {
    foreach (y = 0 ... height, x = 0 ... width) {
        uniform Vec3 origin = {0.5f, 0.5f, -1};
        Vec3 direction = normalize(vec3((x + 0.5f) / width - 0.5f, (y + 0.5f) / height - 0.5f, 1.2f));
        float distance = 1e30f;
        int nearest = -1;
        for (uniform int i = 0; i < sphereCount; i++) {
            if (intersect(spheres[i], origin, direction, distance))
                nearest = i;
        }
        float shade = 0.1f;
        if (nearest >= 0) {
            Vec3 normal = normalize(direction * distance - (spheres[nearest].centre - origin));
            shade = 0.2f + max(0.0f, dot(normal, vec3(0.48f, 0.6f, -0.64f)));
        }
        image[y * width + x] = shade;
    }
}
