// provides: clock num_cores memory_barrier

static inline void memory_barrier() { __ir<void>("fence"); }

// Earlier instructions finish before the counter is read.
static inline uniform int64 clock() {
#ifdef ISPC_TARGET_NEON
    __ir<void>("call llvm.aarch64.isb", 15);
#else
    __ir<void>("call llvm.x86.sse2.lfence");
#endif
    return __ir<uniform int64>("call llvm.readcyclecounter");
}

#define ALL_PROCESSOR_GROUPS (uniform uint16)0xffff
#ifdef __SPMDC_OS_MACOS
#define SC_NPROCESSORS_ONLN 58
#else
#define SC_NPROCESSORS_ONLN 84
#endif

static inline uniform int num_cores() {
#ifdef __SPMDC_OS_WINDOWS
    return __ir<uniform int>("call GetActiveProcessorCount", ALL_PROCESSOR_GROUPS);
#else
    return (uniform int) __ir<uniform int64>("call sysconf", SC_NPROCESSORS_ONLN);
#endif
}
