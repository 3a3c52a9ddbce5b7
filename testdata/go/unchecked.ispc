struct View {
    uniform float *uniform data;
    int n;
};

export void double_all(uniform View &view) {
    foreach (i = 0 ... view.n)
        view.data[i] *= 2;
}

export void fill(uniform int out[], uniform int n) {
    foreach (i = 0 ... n)
        out[i] = 1;
}
