extern "C" uniform int atoi(const uniform int8 *uniform digits);

static task void number_row(uniform int out[], uniform int width) {
    foreach (x = 0 ... width)
        out[taskIndex * width + x] = taskIndex * width + x;
}

static task void number_plane(uniform int out[], uniform int width, uniform int height) {
    launch[height] number_row(out + taskIndex * width * height, width);
}

export void number(uniform int out[], uniform int width, uniform int height, uniform int depth) {
    launch[depth] number_plane(out, width, height);
}

// Each task waits for all the others, so they finish only if each has a thread.
static task void meet(uniform int arrived[]) {
    atomic_add_global(&arrived[0], 1);
    while (atomic_add_global(&arrived[0], 0) < taskCount) {
    }
}

export void gather_threads(uniform int arrived[], uniform int count) { launch[count] meet(arrived); }

export void fail_while_running(uniform int out[], uniform int at) {
    launch[4] number_row(out, 2);
    out[at] = -1;
}

static uniform int calls;
export uniform int count_calls() { return ++calls; }

static uniform int sum(const uniform int x[], uniform int n) { return n == 0 ? 0 : x[0] + sum(x + 1, n - 1); }
export uniform int sum_recursively(const uniform int x[], uniform int n) { return sum(x, n); }

export void reverse(uniform int x[], uniform int n) {
    uniform int *uniform copy = uniform new uniform int[n];
    foreach (i = 0 ... n)
        copy[i] = x[i];
    foreach (i = 0 ... n)
        x[i] = copy[n - 1 - i];
    delete[] copy;
}

export uniform int parse(const uniform int8 unsafe[]) { return atoi(unsafe); }

export void greet(uniform int n) { print("hello, %\n", n); }
