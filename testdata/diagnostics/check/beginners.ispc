struct Mixed { varying float lanes; };

uniform float total(uniform Mixed m) {
    return m.lanes; // ERROR "varying, because the member 'lanes' is varying"
}

void references(uniform float a[], int i) {
    (uniform float &)a[i]; // ERROR "cannot cast 'varying float' to 'uniform float &'"
}

float area(float r) {
    return M_PI * r * r; // ERROR "did you mean 'PI'"
}

void allocation(float x) {
    uniform new uniform float(x); // ERROR "cannot use 'varying float' as the initial value of new"
}
