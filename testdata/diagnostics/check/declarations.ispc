struct Point { float x, y; };
uniform int runtime;

uniform int runtime; // ERROR "'runtime' is already declared"
extern uniform float runtime; // ERROR "declared as 'uniform float', and earlier as 'uniform int'"
void runtime(); // ERROR "'runtime' is already declared"
uniform int copy = runtime; // ERROR "must be a compile-time constant"
uniform int8 table[1G] = {1}; // ERROR "limit of 256 MiB"

void variables(int lane) {
    int a, a; // ERROR "'a' is already declared"
    int &unbound; // ERROR "the reference 'unbound' needs an initialiser"
    const int unset; // ERROR "the constant 'unset' needs an initialiser"
    extern int outside = 1; // ERROR "cannot be initialised inside a function"
    static int kept = lane; // ERROR "must be a compile-time constant"
    float huge[1G]; // ERROR "limit of 1 GiB for a local variable"
    uniform int one = {1, 2}; // ERROR "takes one value, not a list of 2"
    int lanes = {1, 2, 3}; // ERROR "one for each of the 8 lanes, not 3"
    Point p = {1, 2, 3}; // ERROR "too many values: 'varying Point' takes 2"
    Point q = 1; // ERROR "cannot initialise 'q' of type 'varying Point' with 'uniform int'"
    void local(int x = 1); // ERROR "given outside any function"
}

void initialised() = 0; // ERROR "a function cannot have an initialiser"
inline noinline void torn(); // ERROR "'inline' and 'noinline' cannot be combined"
static export void hidden(); // ERROR "'static' and 'export' cannot be combined"
extern "C" __vectorcall void convention(); // ERROR "'__vectorcall' exists only on Windows"
__regcall void not_for_c(); // ERROR "only an extern .C. function can be '__regcall'"
extern "C" __regcall uniform float<2> by_value(); // ERROR "cannot take or return a struct or a short vector"
extern "C" __regcall void in_registers();
extern "C" void in_registers(); // ERROR "different calling conventions"
extern "C" __regcall void defined_here() {} // ERROR "can be called but not defined"
unmasked void (*uniform usual)() = in_registers; // ERROR "cannot initialise 'usual'"
typedef __regcall void (*InRegisters)(); // ERROR "__regcall"
void takes(__regcall void (*f)()); // ERROR "__regcall"
struct Holds { __regcall void (*f)(); }; // ERROR "__regcall"
__attribute__((external_only)) void internal(); // ERROR "only to an export function"
void defaults(int x = runtime); // ERROR "a default argument must be a compile-time constant"

export void varying_in(float x); // ERROR "cannot be varying.*'uniform float x'"
export void varying_array(float v[], varying float meant[]); // WARNING "each element of 'v' is varying.*'uniform float v\[\]'"
export float varying_out(); // ERROR "cannot return 'varying float'"
export task void exported_task(); // ERROR "a task cannot be exported"
export uniform Point operator-(uniform Point); // ERROR "C cannot call 'operator-'"
export void twin(uniform int);
export void twin(uniform float); // ERROR "'twin' cannot be overloaded"

int result(int);
float result(int); // ERROR "returns 'varying float', and earlier 'varying int'"
void job();
task void job(); // ERROR "is a task in only one"
unmasked void job(); // ERROR "is unmasked in only one"
extern "C" void job(); // ERROR "is extern .C. in only one"
static void twin(uniform int); // ERROR "static in one declaration and visible to C in another"
void job() {}
void job() {} // ERROR "'job' is already defined"

static void promised();
__attribute__((deprecated("use job"))) void old();
void caller() {
    promised(); // WARNING "used but never defined"
    old(); // WARNING "'old' is deprecated.*use job"
    extern uniform int both; // ERROR "has the symbol of a C function"
}
export void both() {}
uniform bool abort; // ERROR "'assert' needs it here"
export void free(uniform int * uniform p) { // ERROR "'delete' calls C's function of that name"
    assert(p != NULL);
    delete p;
}
