// flags: --enable-llvm-intrinsics
struct Point { float x, y; };
struct Later;
void one(uniform int);
void pair(int, float);
void pair(float, int);
task void job();
Later incomplete();
template <typename T> T same(T a, T b);
template <typename T, int N> void sized(T<N> v);
template <typename T> void unknown();
template <typename T> void vector_of(T x, T<2> * uniform v = NULL);

void calls(int i, float x, uniform int n, Point p, uniform int (*measure)(), task void (*jobs)()) {
    one(i); // ERROR "cannot use 'varying int' as argument 1 of 'one'.*because 'i' is not declared uniform"
    one(); // ERROR "no function 'one' takes \(\).*it takes 1 argument, not 0"
    pair(p, 1); // ERROR "argument 1 is 'varying Point', which does not convert to 'varying int'"
    pair(i, i); // ERROR "is ambiguous.*it could mean.*it could mean"
    sqrt(p); // ERROR "no function 'sqrt'.*and 1 other candidate"
    min(x, n); // WARNING "is truncated to 'int'"
    i(); // ERROR "cannot call 'varying int'"
    measure(1); // ERROR "takes 0 arguments, not 1"
    measure(); // ERROR "cannot return 'uniform int', which is uniform"
    incomplete(); // ERROR "the result of a call cannot have type"
    alloca(1, 2); // ERROR "'alloca' takes 1 argument, not 2"
    pair + 1; // ERROR "names more than one function"
    void (*f)(Point) = pair; // ERROR "no function of that name has this type"
    extern "C" void by_value(uniform Point);
    unmasked void (*g)(uniform Point) = by_value; // ERROR "no function of that name has this type"
    job(); // ERROR "'job' is a task; start it with launch"
    launch one(1); // ERROR "not declared as a task"
    launch jobs(); // ERROR "through a varying function pointer"
    launch[i] job(); // ERROR "as a count of tasks"
    launch alloca(1); // ERROR "only a task can be launched"
    @fabs(x); // ERROR "starts with '@llvm.'"
    @llvm.fabs(p); // ERROR "takes numbers, bools, pointers and uniform short vectors"
    @llvm.ispc.concat(x, x); // ERROR "is ispc's own"
    @llvm.fabs.v4f32(1.); // ERROR "works on 4 lanes, and the gang has 8"
    x = @llvm.fabs; // ERROR "can only be called"
}

void deductions(int i, float x, Point p) {
    same(i, x); // ERROR "'T' would have to be both 'varying int' and 'varying float'"
    unknown(); // ERROR "nothing tells what 'T' is"
    same<int, int>(i, i); // ERROR "it takes 1 template argument, not 2"
    sized<3, int>(i); // ERROR "'3' is the wrong kind of argument for 'T'"
    sized<int, i>(i); // ERROR "a template's argument must be a compile-time constant"
    sqrt<float>(x); // ERROR "'sqrt' is not a template"
    vector_of(p); // ERROR "its declaration is invalid: a short vector holds"
}

template <typename T> T doubled(T x) { return x * 2; } // ERROR "'\*' cannot be applied.*in 'doubled<varying Point>', needed here.*in 'outer<varying Point>'"
template <typename T> T outer(T x) { return doubled(x); }
void instances(Point p) { outer(p); doubled(1); }

template <typename T> T doubled(T x) { return x; } // ERROR "the template 'doubled' is already defined"
template <> uniform int doubled<uniform int>(uniform int x) { return x; } // ERROR "specialised after its first use"
template <> int doubled<float>(int); // ERROR "no template named 'doubled' has an instance"
template <> static float doubled<float>(float); // ERROR "only as its template is"
template <> void one<int>(uniform int); // ERROR "there is no template named 'one'"
template <typename T> export void exported(T); // ERROR "a template cannot be 'export'"
template <float F> void fractional(); // ERROR "must be a uniform integer, bool or enum"
template <typename T> void sized<T, 2>(T<2>); // ERROR "cannot be partly specialised"
