// soft_scale squeezes each x into (-by, by).
//
// It works in place.
export void soft_scale(uniform float out[], const uniform float x[], uniform float by, uniform int n) {
    foreach (i = 0 ... n)
        out[i] = by * x[i] / (1 + abs(x[i]));
}

export uniform float dot(const uniform float *uniform a, const uniform float b[], uniform int n) {
    float sum = 0;
    foreach (i = 0 ... n)
        sum += a[i] * b[i];
    return reduce_add(sum);
}

export void exponential(uniform double out[], const uniform double x[], uniform int n) {
    foreach (i = 0 ... n)
        out[i] = exp(x[i]);
}

export void sine(uniform float out[], const uniform float x[], uniform int n) {
    foreach (i = 0 ... n)
        out[i] = sin(x[i]);
}

export void stream(uniform int out[], const uniform int x[]) {
    for (uniform int i = 0; i < 64; i += programCount)
        streaming_store(out + i, streaming_load(x + i));
}

// Types and names.

enum Blend { BLEND_ADD, BLEND_SCALE = 5 };

// Body has padding.
struct Body {
    int8 kind;
    double mass;
    float<3> position;
    bool alive;
    Blend blend;
    uint16 tags[3];
};

struct Summary { int64 count; double mass; };

export uniform Summary update(uniform Body bodies[], uniform int n, uniform Body like, uniform int &last) {
    uniform Summary total = {0, 0};
    for (uniform int i = 0; i < n; i++) {
        if (!bodies[i].alive)
            continue;
        bodies[i].mass = like.blend == BLEND_ADD ? bodies[i].mass + like.mass : bodies[i].mass * like.mass;
        bodies[i].position.z = like.position.y;
        bodies[i].tags[2] = like.kind;
        total.count++;
        total.mass += bodies[i].mass;
        last = i;
    }
    return total;
}

export uniform double mixed(uniform int8 type, uniform uint16 func, uniform bool range, uniform int64 len, uniform float a_b,
                            uniform double aB, uniform uint8 record, uniform int spmdVariant, uniform Blend result) {
    return (uniform double)type + func + (range ? 1000 : 0) + len + a_b + aB + record + spmdVariant + (uniform int)result;
}

export uniform int row_sum() { return 1; }
export uniform int rowSum() { return 2; }
export uniform int variant() { return 3; }
export uniform bool summary(uniform int x) { return x > 0; }

export void halve(uniform float16 x[], uniform int n) {
    foreach (i = 0 ... n)
        x[i] = (float16)(0.5f * (float)x[i]);
}

// Extents that follow from the loops.

export void blue(uniform int out[], const uniform int rgb[], uniform int n) {
    foreach (i = 0 ... n)
        out[i] = rgb[3 * i + 2];
}

export void transpose(uniform int out[], const uniform int img[], uniform int w, uniform int h) {
    foreach (y = 0 ... h, x = 0 ... w)
        out[x * h + y] = img[y * w + x];
}

export void difference(uniform int out[], const uniform int x[], uniform int lag, uniform int n) {
    foreach (i = 0 ... n)
        out[i] = x[i] - x[i - lag];
}

export void swap_pairs(uniform int out[], const uniform int x[], uniform int n) {
    foreach (i = 0 ... n) {
        int first = x[2 * i], second = x[2 * i + 1];
        out[2 * i] = second;
        out[2 * i + 1] = first;
    }
}

export void swap_carelessly(uniform int out[], const uniform int x[], uniform int n) {
    foreach (i = 0 ... n) {
        out[2 * i] = x[2 * i + 1];
        out[2 * i + 1] = x[2 * i];
    }
}

export void stride(uniform int out[], uniform int step, uniform int n) {
    foreach (i = 0 ... n)
        out[i * step] = 1;
}

// Extents that depend on data.

export void look_up(uniform int out[], const uniform int table[], const uniform int keys[], uniform int n) {
    foreach (i = 0 ... n)
        out[i] = table[keys[i] & 63];
}

export uniform float sum_looked_up(const uniform float table[], const uniform int keys[], uniform int n) {
    float sum = 0;
    foreach (i = 0 ... n)
        sum += table[keys[i] & 63];
    return reduce_add(sum);
}

export void scatter(uniform int out[], const uniform int at[], uniform int n) {
    foreach (i = 0 ... n)
        out[at[i]] = i + 1;
}

export void scatter_far(uniform int out[], const uniform int64 at[], const uniform uint32 more[], uniform int n) {
    foreach (i = 0 ... n) {
        out[at[i]] = 1;
        out[more[i]] = 2;
    }
}

export void scatter_keys(uniform int out[], const uniform uint64 keys[], uniform uint64 first, uniform int n) {
    foreach (i = 0 ... n) {
        out[keys[i] - first] = 1;
        out[keys[i] - 0x4000000000000000ull] += 2;
    }
}

export uniform int neighbours(const uniform int x[], uniform int row, uniform int w) {
    uniform int at = row * w;
    return x[at] + x[at + 1] + x[at - 2] + x[at + 3];
}

export void scatter_sums(uniform int out[], const uniform int a[], const uniform int b[], uniform int n) {
    foreach (i = 0 ... n)
        out[a[i] + b[i]] = 1;
}

export uniform int keep_positive(uniform int out[], const uniform int x[], uniform int n) {
    uniform int kept = 0;
    foreach (i = 0 ... n) {
        if (x[i] > 0)
            kept += packed_store_active(out + kept, x[i]);
    }
    return kept;
}

export uniform int length(const uniform int text[]) {
    const uniform int *uniform end = text;
    while (*end != 0)
        end++;
    return end - text;
}

export void copy(uniform int to[], uniform int from[], uniform int n) { memmove(to, from, 4 * n); }

static noinline void fill(uniform int *uniform row, uniform int n, uniform int value) {
    foreach (i = 0 ... n)
        row[i] = value;
}

export void fill_either(uniform int a[], uniform int b[], uniform bool first, uniform int n) {
    fill((first ? a : b) + 1, n - 1, 7);
}

struct Pair { int key, value; };

static noinline void set_value(soa<4> Pair *uniform pair, uniform int at) { pair[at].value = 7; }

// A pointer into soa data carries its lane in its top bits.
export void set_pair(soa<4> Pair pairs[], uniform int first, uniform int at) { set_value(&pairs[first] + 1, at); }

static uniform int squares[4] = {0, 1, 4, 9};

export uniform int private_tables(uniform int local, uniform int global) {
    uniform int cubes[8];
    foreach (i = 0 ... 8)
        cubes[i] = i * i * i;
    return cubes[local] + squares[global];
}

export void divide(uniform int x[], uniform int by, uniform int n) {
    foreach (i = 0 ... n)
        x[i] /= by;
}

export void all_positive(const uniform int x[], uniform int n) {
    foreach (i = 0 ... n)
        assert(x[i] > 0);
}

// The runtime.

static noinline int sum_backwards(uniform int seed, int count) {
    uniform int scratch[20000];
    foreach (i = 0 ... 20000)
        scratch[i] = seed + i;
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += scratch[19999 - 1999 * i];
    return sum;
}

export uniform int deep_stack(uniform int seed, uniform int count) {
    uniform int scratch[10000];
    foreach (i = 0 ... 10000)
        scratch[i] = seed;
    return extract(sum_backwards(seed, count), 0) + scratch[count];
}

// wait_for counts in flags[1] until someone sets flags[0], for at most rounds.
export uniform bool wait_for(uniform int flags[], uniform int64 rounds) {
    for (uniform int64 i = 0; i < rounds; i++) {
        atomic_add_global(&flags[1], 1);
        if (atomic_add_global(&flags[0], 0) != 0)
            return true;
    }
    return false;
}
