// A masked store of one known lane must write that lane's narrow element, and nothing after it.
noinline void first(uniform uint8 to[], const uniform float from[]) {
    foreach (i = 0 ... 3)
        if (i + 2 < 3) to[i] = (uint8)max(from[i + 2], 0.0f);
}

export uniform int check() {
    uniform uint8 to[4] = {9, 9, 9, 9};
    uniform float from[3] = {0, 0, 5};
    first(to, from);
    return to[0] != 5 || to[1] != 9 || to[3] != 9 ? 1 : 0;
}
