struct Point { float x, y; };
struct Bound { uniform int shared; int own; };
struct Fixed { const int id; };
struct Row { int cells[2]; };
struct Later;
enum Colour { Red };
Point origin();

void names(float radius, Point p, Point *q, float<3> v, Later *later) {
    radious = 1; // ERROR "'radious' is not declared.*did you mean 'radius'"
    radious = reduce_ad(radius); // ERROR "did you mean 'reduce_add'"
    radius = taskIndex; // ERROR "only in a task function"
    p.z = 1; // ERROR "'Point' has no member 'z'"
    q.x = 1; // ERROR "use '->' to reach 'x'"
    p->x = 1; // ERROR "'->' needs a pointer"
    radius.x = 1; // ERROR "'varying float' has no members"
    later->x = 1; // ERROR "cannot reach a member of 'Later'"
    radius = v.w; // ERROR "'float<3>' has no element 'w'"
    printf("%f", radius); // ERROR "did you mean 'print\("
    radius = __is_constant(int); // ERROR "expected a value, not a type"
    radius = "text"; // ERROR "only be the format of a print"
    radius = sizeof(void); // ERROR "the operand of sizeof cannot have type 'void'"
    radius = @llvm.fabs.f32(radius); // ERROR "needs --enable-llvm-intrinsics"
}

void operators(float x, int i, bool b, Point p, int *q, void *opaque, float<2> two, float<3> three, Later *later) {
    x % 2; // ERROR "'%' cannot be applied to 'varying float' and 'uniform int'.*needs integers"
    ~x; // ERROR "'~' cannot be applied to 'varying float'"
    b++; // ERROR "'\+\+' cannot be applied to 'varying bool'"
    p + p; // ERROR "only if you define 'operator\+'"
    p++; // ERROR "only if you define 'operator\+\+'"
    two + three; // ERROR "'\+' cannot be applied to 'varying float<2>' and 'varying float<3>'"
    two && three; // ERROR "'&&' cannot be applied"
    q * 2; // ERROR "'\*' cannot be applied"
    q == &x; // ERROR "'==' cannot be applied"
    opaque + 1; // ERROR "arithmetic on a pointer to 'void'"
    *opaque; // ERROR "cast it to the type of its target"
    *x; // ERROR "which is not a pointer"
    x[0]; // ERROR "cannot index 'varying float'"
    q[q]; // ERROR "an index must be an integer"
    &origin().x; // ERROR "cannot take the address"
    p ? 1 : 2; // ERROR "a condition must be a bool, a number or a pointer"
    b ? p : x; // ERROR "have no type in common"
    two ? three : three; // ERROR "cannot choose between values of type"
    x = b ? *later : *later; // ERROR "cannot use a value of type" ERROR "cannot use a value of type"
    i / 0; // WARNING "division by zero"
    i << 32; // WARNING "shifting 'int' by 32"
    three[3]; // WARNING "the index 3 is outside"
    &three[3];
}

void assignments(const int fixed, const int *to_const, float<3> v, Fixed f, uniform int total, uniform int row[], Later *later) {
    int cells[2];
    fixed = 1; // ERROR "cannot change 'fixed', which is const"
    *to_const = 1; // ERROR "cannot change a 'const uniform int'"
    fixed + 1 = 2; // ERROR "not in a variable"
    v.xy = v.yx; // ERROR "a swizzle of several elements can only be read"
    cells = cells; // ERROR "cannot assign to an array"
    f = f; // ERROR "has a const member"
    *later = *later; // ERROR "cannot assign to 'varying Later'"
    foreach (i = 0 ... 10) {
        i++; // ERROR "cannot change 'i', which is a foreach index"
        total += row[i]; // ERROR "varying int to uniform 'total'.*because 'i' is a foreach index.*reduce_add"
    }
    total = abs(fixed) + 1; // ERROR "because 'fixed' is not declared uniform"
    row[0] = 2 * programIndex; // ERROR "uniform 'row\[0\]'.*programIndex differs in each lane"
    total = origin().x; // ERROR "because 'origin' returns 'varying Point'"
}

void conversions(int i, int *p, const int *to_const, varying int * uniform lanes, uniform Bound bound[], soa<4> Row rows[], float<3> v) {
    Colour c = 0; // ERROR "needs an explicit cast"
    float *floats = p; // ERROR "needs an explicit cast"
    int *plain = lanes; // ERROR "one points to varying data and the other to uniform data"
    int *writable = to_const; // WARNING "discards const"
    float<2> pair = v; // ERROR "differ in length"
    uniform int one = *lanes; // ERROR "it is read through a 'varying int \* uniform'.*cannot become uniform"
    uniform int two = bound[0].own + (uniform int)i; // ERROR "cannot cast 'varying int' to 'uniform int'"
    Point q = (Point)i; // ERROR "cannot cast 'varying int' to 'varying Point'"
    int &scattered = *p; // ERROR "a different address in each lane"
    uniform int &constant = 1; // ERROR "a constant needs a const reference"
    float &other = i; // ERROR "a variable of exactly its type"
    Bound b = bound[i]; // ERROR "cannot read a whole 'Bound'.*because 'i' is not declared uniform"
    b = *(Bound *)p; // WARNING "first active lane only"
    p = rows[0].cells + 1; // ERROR "can only be indexed"
    p = uniform new int[i]; // ERROR "the count of a uniform new"
    typedef int &Alias;
    p = new Alias; // ERROR "new cannot allocate a reference"
    p = new void; // ERROR "what new allocates cannot have type 'void'"
}
