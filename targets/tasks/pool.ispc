// The thread pool behind --task-runtime=builtin.
//
// There is one seat for each core, and a task's threadIndex is the seat of the
// thread that runs it. Workers own seats 1 and up. Seat 0 is lent to a thread of
// the application while it waits in sync. One lock guards all that is shared.

typedef void *uniform Address;

// Big enough for a lock, a condition variable or a thread on every system.
struct Opaque { int64 words[8]; };

#ifdef __SPMDC_OS_WINDOWS
extern "C" void AcquireSRWLockExclusive(Address lock);
extern "C" void ReleaseSRWLockExclusive(Address lock);
extern "C" uniform int SleepConditionVariableSRW(Address condition, Address lock, uniform int milliseconds, uniform int flags);
extern "C" void WakeAllConditionVariable(Address condition);
extern "C" Address CreateThread(Address security, uniform int64 stack, Address start, Address argument, uniform int flags, Address id);
extern "C" uniform int TlsAlloc();
extern "C" Address TlsGetValue(uniform int key);
extern "C" uniform int TlsSetValue(uniform int key, Address value);
#define PREPARE() (POOL.seatKey = TlsAlloc())
#define LOCK() AcquireSRWLockExclusive(&POOL.lock)
#define UNLOCK() ReleaseSRWLockExclusive(&POOL.lock)
#define WAIT(condition) SleepConditionVariableSRW(&POOL.condition, &POOL.lock, -1, 0)
#define WAKE(condition) WakeAllConditionVariable(&POOL.condition)
#define GET_LOCAL() TlsGetValue(POOL.seatKey)
#define SET_LOCAL(value) TlsSetValue(POOL.seatKey, value)
#define START(function, argument) CreateThread(NULL, STACK_BYTES, (Address)function, argument, 0x10000, NULL)
#else
extern "C" uniform int pthread_mutex_init(Address lock, Address attributes);
extern "C" uniform int pthread_mutex_lock(Address lock);
extern "C" uniform int pthread_mutex_unlock(Address lock);
extern "C" uniform int pthread_cond_init(Address condition, Address attributes);
extern "C" uniform int pthread_cond_wait(Address condition, Address lock);
extern "C" uniform int pthread_cond_broadcast(Address condition);
extern "C" uniform int pthread_attr_init(Address attributes);
extern "C" uniform int pthread_attr_setstacksize(Address attributes, uniform int64 bytes);
extern "C" uniform int pthread_create(Address thread, Address attributes, Address start, Address argument);
extern "C" uniform int pthread_key_create(Address key, Address destructor);
extern "C" Address pthread_getspecific(uniform int64 key);
extern "C" uniform int pthread_setspecific(uniform int64 key, Address value);
#define PREPARE()                                                                                                      \
    (pthread_mutex_init(&POOL.lock, NULL), pthread_cond_init(&POOL.queued, NULL),                                      \
     pthread_cond_init(&POOL.finished, NULL), pthread_key_create(&POOL.seatKey, NULL),                                 \
     pthread_attr_init(&POOL.attributes), pthread_attr_setstacksize(&POOL.attributes, STACK_BYTES))
#define LOCK() pthread_mutex_lock(&POOL.lock)
#define UNLOCK() pthread_mutex_unlock(&POOL.lock)
#define WAIT(condition) pthread_cond_wait(&POOL.condition, &POOL.lock)
#define WAKE(condition) pthread_cond_broadcast(&POOL.condition)
#define GET_LOCAL() pthread_getspecific(POOL.seatKey)
#define SET_LOCAL(value) pthread_setspecific(POOL.seatKey, value)
#define START(function, argument) pthread_create(&POOL.thread, &POOL.attributes, (Address)function, argument)
#endif

extern "C" Address malloc(uniform int64 bytes);
extern "C" void free(Address memory);
extern "C" void abort();

#define STACK_BYTES (8 << 20)

// Task takes the data, the seat, the number of seats, the task's index, the
// number of tasks, and then its index and the count in each dimension.
typedef void (*uniform Task)(Address, uniform int, uniform int, uniform int, uniform int,
                             uniform int, uniform int, uniform int, uniform int, uniform int, uniform int);

struct Allocation { uniform Allocation *uniform next; };

// Batch is the tasks of one launch.
struct Batch {
    uniform Batch *uniform older;       // in the pool's list of batches with tasks to start
    uniform Batch *uniform newer;
    uniform Batch *uniform nextInGroup;
    Address group;
    Task run;
    Address data;
    int count0, count1, count2, total, started;
};

// Group is all that one call of a function has launched and allocated since its last sync.
struct Group {
    uniform Allocation *uniform allocations;
    uniform Batch *uniform batches;
    int64 unfinished;
};

struct Pool {
    Opaque lock, queued, finished, attributes, thread;
    int64 seatKey; // of the thread-local seat number, plus one
    uniform Batch *uniform newest;
    int state, seats;
    bool firstSeatTaken;
};

// Every object with this runtime defines the pool, and the linker keeps one.
// The number changes with the layout of the structs above.
#define POOL spmdc_task_pool_1
uniform Pool POOL;

static Address spmdc_allocate(uniform int64 bytes) {
    Address memory = malloc(bytes);
    if (memory == NULL)
        abort();
    return memory;
}

// Runs some of a batch's tasks. The lock is held before and after.
static void spmdc_run_some(uniform Batch *uniform batch, uniform int seat) {
    uniform int first = batch->started;
    uniform int count = max(1, (batch->total - first) / (16 * POOL.seats));
    batch->started += count;
    if (batch->started == batch->total) {
        if (batch->older != NULL)
            batch->older->newer = batch->newer;
        if (batch->newer != NULL)
            batch->newer->older = batch->older;
        else
            POOL.newest = batch->older;
    }
    UNLOCK();
    for (uniform int i = first; i < first + count; i++) {
        uniform int row = i / batch->count0;
        batch->run(batch->data, seat, POOL.seats, i, batch->total, i % batch->count0, row % batch->count1,
                   row / batch->count1, batch->count0, batch->count1, batch->count2);
    }
    LOCK();
    uniform Group *uniform group = (uniform Group *uniform)batch->group;
    group->unfinished -= count;
    if (group->unfinished == 0)
        WAKE(finished);
}

extern "C" Address spmdc_worker(Address seatPlusOne) {
    SET_LOCAL(seatPlusOne);
    LOCK();
    while (true) {
        if (POOL.newest == NULL)
            WAIT(queued);
        else
            spmdc_run_some(POOL.newest, (uniform int64)seatPlusOne - 1);
    }
    return NULL;
}

// A worker that fails to start leaves its seat empty; sync runs what no one else does.
static void spmdc_start_pool() {
    const uniform int absent = 0, starting = 1, ready = 2;
    uniform int state;
    do
        state = atomic_compare_exchange_global(&POOL.state, absent, starting);
    while (state == starting);
    if (state == ready)
        return;
    PREPARE();
    POOL.seats = max(1, num_cores());
    for (uniform int64 seat = 1; seat < POOL.seats; seat++)
        START(spmdc_worker, (Address)(seat + 1));
    atomic_swap_global(&POOL.state, ready);
}

static Address spmdc_allocate_in_group(Address *uniform handle, uniform int64 bytes, uniform int64 alignment) {
    uniform Group *uniform group = (uniform Group *uniform)*handle;
    if (group == NULL) {
        spmdc_start_pool();
        group = (uniform Group *uniform)spmdc_allocate(sizeof(uniform Group));
        group->allocations = NULL;
        group->batches = NULL;
        group->unfinished = 0;
        *handle = group;
    }
    uniform Allocation *uniform block = (uniform Allocation *uniform)spmdc_allocate(sizeof(uniform Allocation) + alignment + bytes);
    block->next = group->allocations;
    group->allocations = block;
    return (Address)(((uniform int64)(block + 1) + alignment - 1) & -alignment);
}

extern "C" Address ISPCAlloc(Address *uniform handle, uniform int64 bytes, uniform int alignment) {
    return spmdc_allocate_in_group(handle, bytes, max(alignment, 1));
}

extern "C" void ISPCLaunch(Address *uniform handle, Address run, Address data, uniform int count0, uniform int count1, uniform int count2) {
    if (count0 <= 0 || count1 <= 0 || count2 <= 0)
        return;
    uniform Batch *uniform batch = (uniform Batch *uniform)spmdc_allocate_in_group(handle, sizeof(uniform Batch), 8);
    uniform Group *uniform group = (uniform Group *uniform)*handle;
    batch->group = group;
    batch->run = (Task)run;
    batch->data = data;
    batch->count0 = count0;
    batch->count1 = count1;
    batch->count2 = count2;
    batch->total = count0 * count1 * count2;
    batch->started = 0;
    batch->nextInGroup = group->batches;
    group->batches = batch;

    LOCK();
    group->unfinished += batch->total;
    batch->newer = NULL;
    batch->older = POOL.newest;
    if (POOL.newest != NULL)
        POOL.newest->newer = batch;
    POOL.newest = batch;
    WAKE(queued);
    UNLOCK();
}

// A waiting thread runs only its own group's tasks. Another group's might use
// the per-seat storage that the interrupted task is using.
extern "C" void ISPCSync(Address handle) {
    uniform Group *uniform group = (uniform Group *uniform)handle;
    if (group == NULL)
        return;
    uniform int seat = (uniform int64)GET_LOCAL() - 1;
    uniform bool borrowed = false;
    uniform Batch *uniform batch = group->batches;
    LOCK();
    while (group->unfinished > 0) {
        while (batch != NULL && batch->started == batch->total)
            batch = batch->nextInGroup;
        if (seat < 0 && !POOL.firstSeatTaken) {
            POOL.firstSeatTaken = borrowed = true;
            seat = 0;
            SET_LOCAL((Address)1ll);
        }
        if (seat >= 0 && batch != NULL)
            spmdc_run_some(batch, seat);
        else
            WAIT(finished);
    }
    if (borrowed) {
        SET_LOCAL(NULL);
        POOL.firstSeatTaken = false;
        WAKE(finished);
    }
    UNLOCK();
    while (group->allocations != NULL) {
        uniform Allocation *uniform block = group->allocations;
        group->allocations = block->next;
        free(block);
    }
    free(group);
}
