struct Ray { float length; };
#define SHORTEN(ray) ray.lenght *= 0.5
template <typename T> void shorten(T &ray) { SHORTEN(ray); }

void scale(uniform float factor);
void scale(float &value, float factor);

export uniform float sum(uniform float row[], uniform int n) {
    uniform float total = 0;
    foreach (i = 0 ... n) {
        total += row[i];
        scale(row[i], 2);
    }
    Ray ray;
    shorten(ray);
    return total;
}

float early(float x) { return late(x); }
float late(float x) { return x; }
