struct Point { float x, y; };

int exits(int x, uniform int n) {
    break; // ERROR "'break' is outside any loop or switch"
    switch (x) { default: continue; } // ERROR "'continue' is outside any loop"
    foreach (i = 0 ... n) {
        break; // ERROR "'break' cannot leave a foreach"
        for (;;) break;
        foreach (j = 0 ... n) {} // ERROR "cannot be nested"
        unmasked { foreach (j = 0 ... n) {} }
    }
    foreach (i = 0 ... x) {} // ERROR "the end of a foreach.*because 'x' is not declared uniform"
    foreach_active (i) return 1; // ERROR "'return' cannot leave a foreach_active"
    foreach_unique (v in x) goto out; // ERROR "'goto' cannot leave a foreach_unique"
out:
    return; // ERROR "must return a value of type 'varying int'"
}

void nothing() { return 1; } // ERROR "cannot return a value"
uniform int uniform_result(int x) { return x; } // ERROR "cannot return 'varying int' from 'uniform_result'"
int &dangling(int x) { return x; } // WARNING "storage that ends with the function"

void labels(int x, uniform int n, Point p) {
    switch (p) { case 1: break; } // ERROR "a switch needs an integer or an enum"
    switch (x) {
    case 1:
    case 2 - 1: // ERROR "already has a case for 1"
    case n: // ERROR "must be a compile-time constant"
    default:
    default: // ERROR "already has a default"
        break;
    }
    case 1: // ERROR "outside any switch"
twice:
twice: // ERROR "the label 'twice' is already defined"
    goto twise; // ERROR "no label 'twise'.*did you mean 'twice'"
    if (x > 0)
        goto twice; // ERROR "under a varying condition.*because 'x' is not declared uniform"
    goto inside; // ERROR "cannot jump into a foreach"
    foreach (i = 0 ... n) {
    inside:;
    }
}

void others(int x, Point p) {
    foreach_unique (v in p) {} // ERROR "foreach_unique needs a number"
    delete x; // ERROR "delete needs a pointer"
    print("%\n", p); // ERROR "print cannot show 'varying Point'"
    print("% %\n", x); // ERROR "has 2 '%' signs, and print has 1 value"
    print("%\n", x, x); // ERROR "no '%' for this value"
}

void hiding(int x) {
    {
        int x = x + 1, y = x; // WARNING "ispc takes the outer one"
        int z = x, w = z;
    }
}
