static int calls;

int calls_made(void) { return calls; }

float erfcf(float x) {
    calls++;
    return x + 100;
}

double atan2(double y, double x) { return y - x; }
