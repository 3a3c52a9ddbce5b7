// Global atomics lose no update when tasks race.
// targets: avx2-i32x8 neon-i32x4
// flags: --task-runtime=builtin
#define TASKS 16
#define ROUNDS 5000

struct Shared {
    int64 tickets, ticket_sum;
    double total;
    int bins[2];
};

static task void race(uniform Shared *uniform shared) {
    int64 drawn = 0;
    for (uniform int round = 0; round < ROUNDS; round++) {
        drawn += atomic_add_global(&shared->tickets, (varying int64)1);
        atomic_add_global(&shared->total, (varying double)0.5);
        atomic_subtract_global(&shared->bins[programIndex & 1], 1);
    }
    atomic_add_global(&shared->ticket_sum, drawn);
}

export uniform int check() {
    uniform Shared shared = {0, 0, 0, {0, 0}};
    launch[TASKS] race(&shared);
    sync;
    uniform int64 n = TASKS * ROUNDS * programCount;
    if (shared.tickets != n || shared.ticket_sum != n * (n - 1) / 2)
        return 1;
    return shared.total == n / 2 && shared.bins[0] == -n / 2 && shared.bins[1] == -n / 2 ? 0 : 2;
}
