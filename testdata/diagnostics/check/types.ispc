struct Point { float x, y; };
struct Later;
enum Colour { Red };
uniform int runtime;

uniform varying int both; // ERROR "'uniform' and 'varying' cannot be combined"
signed unsigned int signs; // ERROR "'signed' and 'unsigned' cannot be combined"
unsigned float negative; // ERROR "'float' cannot be 'unsigned'"
static extern int stored; // ERROR "'static' and 'extern' cannot be combined"
inline int inlined; // ERROR "a variable cannot be 'inline'"
unmasked int masked; // ERROR "what is not a function cannot be 'unmasked'"
Piont misspelled; // ERROR "Piont.*did you mean 'Point'"
float3 foreign; // ERROR "did you mean 'float<3>'"
int; // WARNING "declares nothing"

Point<3> points; // ERROR "a short vector holds numbers or bools, not 'Point'"
float<runtime> open; // ERROR "length of a short vector must be a compile-time constant"
float<2000> wide; // ERROR "is 2000, above the limit of 1024"
int negative_size[-1]; // ERROR "must be positive, not -1"
int fractional[1.5]; // ERROR "must be an integer, not 'uniform float'"
int unsized[]; // ERROR "which lacks a size"
void nothing; // ERROR "a variable cannot have type 'void'"
Later early; // ERROR "declared but not yet defined"
Later several[2]; // ERROR "no arrays of 'Later'"

struct Bound { uniform int a; };
struct Outer { Bound inner[2]; };
soa<3> Point odd[2]; // ERROR "power of two, not 3"
soa<4> float scalars[2]; // ERROR "applies only to a struct"
uniform soa<4> Point rated[2]; // ERROR "'uniform' and 'soa<4>' cannot be combined"
soa<4> Outer bound[2]; // ERROR "whose member 'a' is 'uniform int'"

void pointers(int &*a); // ERROR "no pointers to references"
void references(void &a); // ERROR "no references to 'void'"
void arrays(int &a[2]); // ERROR "no arrays of 'varying int &'"
void dimensions(int a[][]); // ERROR "only the first dimension"
void voids(int a, void b); // ERROR "a parameter cannot have type 'void'"
void statics(static int a); // ERROR "a parameter cannot be 'static'"
typedef int Triple[3];
Triple returns_array(); // ERROR "cannot return 'int\[3\]'"
task int returns_value(); // ERROR "a task must return void"

struct Point { int z; }; // ERROR "struct 'Point' is already defined"
struct Colour c; // ERROR "'Colour' is not a struct"
enum Point p; // ERROR "'Point' is not an enum"
struct Members {
    int a, a; // ERROR "'a' is already declared"
    static int b; // ERROR "a member cannot be 'static'"
    int c = 1; // ERROR "a member cannot have an initialiser"
    Members self; // ERROR "a member cannot have type 'Members'"
    int rest[];
    int after; // ERROR "no member can follow 'rest'"
};
enum Huge { Big = 5G }; // ERROR "does not fit in 32 bits"
enum Again { Red }; // ERROR "'Red' is already declared"
typedef float Triple; // ERROR "'Triple' is already declared"
typedef int Initialised = 1; // ERROR "a typedef cannot have an initialiser"

__attribute__((alinged(8))) int typo; // WARNING "unknown attribute 'alinged'.*did you mean 'aligned'"
__attribute__((noescape)) int misplaced; // WARNING "applies only to a parameter"
__attribute__((aligned)) int bare; // ERROR "takes one argument"
__attribute__((aligned(12))) int crooked; // ERROR "power of two, not 12"
__attribute__((aligned(16))) struct Before { int a; }; // WARNING "put it after the closing brace"
__attribute__((aligned(16))) typedef int Aligned; // WARNING "alignment of a typedef is ignored"
void escapes(__attribute__((noescape)) int *p); // ERROR "needs a uniform pointer"
void spaces(__attribute__((address_space(1))) int * uniform p); // WARNING "a CPU has one address space"
