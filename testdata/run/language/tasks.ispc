// flags: --task-runtime=builtin
// A launch hands each task its own copy of the arguments, its place in the grid and the launcher's active lanes.
#include "../library/expect.isph"

struct Job { uniform int base; int own; };

static uniform int grid[2][3][4];

static task void fill(Job job, uniform int &count) {
    job.base += taskIndex;
    grid[taskIndex2][taskIndex1][taskIndex0] = job.base + reduce_add(job.own);
    if (taskCount == 24 && taskCount0 == 4 && taskCount1 == 3 && taskCount2 == 2 && threadIndex < threadCount)
        atomic_add_global(&count, 1);
}

static task void mark(varying int * uniform marks, int value) { *marks += value; }
static unmasked task void mark_all(varying int * uniform marks, int value) { *marks += value; }

// Returning waits for the tasks.
static noinline void launch_and_return(varying int * uniform marks) {
    task void (*uniform pointer)(varying int * uniform, int) = mark;
    launch pointer(marks, 100);
    if (hidden_zero == 0)
        return;
    sync;
}

export uniform int check() {
    uniform int count = 0;
    Job job = {1000, programIndex};
    if (programIndex == 1 || programIndex == 2)
        launch[2][3][4] fill(job, count);
    sync;
    EXPECT(count == 24 && grid[0][0][0] == 1003 && grid[1][2][1] == 1024);
    launch[4, 3, 2] fill(job, count);
    sync;
    EXPECT(count == 48 && grid[0][1][0] == 1004 + programCount * (programCount - 1) / 2);

    int marks = 0;
    if (programIndex == 0) {
        launch mark(&marks, 1);
        sync;
        launch mark_all(&marks, 10);
        sync;
    }
    launch_and_return(&marks);
    EXPECT(marks == (programIndex == 0 ? 111 : 110));
    return failures;
}
