// Pointers, references, function pointers, soa data and the heap, uniform and varying.
#include "../library/expect.isph"

struct Node { int value; Node *next; };
struct Particle { float mass; int16 tags[3]; double<2> at; };
struct Holder { int &target; };

static int negated(int x) { return -x; }
static int squared(int x) { return x * x; }
static uniform float squared(uniform float x) { return x * x; }
typedef int (*Unary)(int);
static uniform Unary table[] = {negated, &squared};

static uniform int calls = 0;
static unmasked Node first(Node n) { calls++; n.value += 10; return n; }
static unmasked Node second(Node n) { calls++; n.value += 20; return n; }

static int &larger(int &a, int &b, uniform bool first) {
    if (first)
        return a;
    return b;
}
static float plus_one(const float &x) { return x + 1; }

static void data_pointers() {
    uniform int cells[2 * programCount];
    int *p = cells + 2 * programIndex;
    *p++ = programIndex;
    *p = -programIndex;
    EXPECT(p - cells == 2 * programIndex + 1 && p[-1] == programIndex && *(p - 1u) == programIndex && p > cells);
    void *opaque = programIndex == 0 ? NULL : p;
    EXPECT((opaque == 0) == (programIndex == 0) && !opaque == (programIndex == 0));
    if (opaque)
        EXPECT(*(int *)opaque == -programIndex && (int *)(uint64)opaque == p);
    uniform int (*uniform rows)[2] = (uniform int (*uniform)[2])cells;
    EXPECT(rows[programIndex][1] == -programIndex && (*(1 + rows))[0] == 1);
}

static void references() {
    int a = 1, b = 2;
    larger(a, b, hidden_zero == 1) += programIndex;
    Holder holder = {a};
    holder.target = 5;
    EXPECT(a == 5 && b == 2 + programIndex && plus_one(b) == b + 1 && plus_one(2) == 3);
    foreach (i = 0 ... 3)
        EXPECT(*&i == i);
}

static void function_pointers() {
    Unary f = table[programIndex % 2];
    EXPECT(f(programIndex) == (programIndex % 2 == 0 ? -programIndex : programIndex * programIndex));
    EXPECT((*table[1])(3) == 9 && (f == negated) == (programIndex % 2 == 0));
    unmasked Node (*step)(Node) = programIndex % 2 == 0 ? first : second;
    Node start = {programIndex, NULL};
    EXPECT(step(start).value == programIndex + (programIndex % 2 == 0 ? 10 : 20));
    EXPECT(calls == 2);
}

static void structure_of_arrays() {
    soa<4> Particle blocks[programCount];
    foreach (i = 0 ... 4 * programCount) {
        Particle p = {i, {1, 2 * i, 3}, {0, -i}};
        blocks[i] = p;
    }
    uniform float * uniform raw = &blocks[0].mass;
    EXPECT(raw[3] == 3 && blocks[6].tags[1] == 12 && blocks[programIndex + 3].at.y == -programIndex - 3);
    soa<4> Particle *mine = &blocks[programIndex] + 5;
    mine -= 2;
    Particle copy = *mine;
    EXPECT(copy.mass == programIndex + 3 && mine[-1].tags[programIndex % 2 * 2] == 1 + programIndex % 2 * 2);
    EXPECT(mine - blocks == programIndex + 3 && &blocks[3] < &blocks[4]);
    static soa<2> Node listed[] = {{{1, 2}}, {{3, 4}}};
    EXPECT(listed[programIndex % 4].value == programIndex % 4 + 1);
}

static void heap() {
    Node *list = NULL;
    for (int i = 0; i <= programIndex % 4; i++)
        list = new Node(i + 1, list);
    int sum = 0;
    while (list != NULL) {
        Node *rest = list->next;
        sum += list->value;
        delete list;
        list = rest;
    }
    EXPECT(2 * sum == (programIndex % 4 + 1) * (programIndex % 4 + 2));
    varying double * uniform shared = uniform new varying double[3];
    shared[2] = programIndex;
    EXPECT((uniform uint64)shared % sizeof(double) == 0 && shared[2] == programIndex);
    delete[] shared;
    uniform int * uniform scratch = (uniform int * uniform)alloca(4 * programCount + hidden_zero);
    scratch[programIndex] = programIndex;
    EXPECT(scratch[programCount - 1] == programCount - 1);
}

export uniform int check() {
    data_pointers();
    references();
    function_pointers();
    structure_of_arrays();
    heap();
    return failures;
}
