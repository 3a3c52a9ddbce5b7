// A lookup in a table whose elements are all one value must compile, also when its result is narrowed.
noinline void look(uniform int k, const uniform int keys[], const uniform uint64 values[], uniform int8 low[], uniform uint64 marks[]) {
    uniform uint64 table[7];
    for (uniform int j = 0; j < 7; j++) table[j] = values[1];
    low[programIndex] = (int8)table[(int)(1 > keys[programIndex])];
    marks[(int8)table[keys[k + programIndex] & 6]] = 1;
}

export uniform int check() {
    uniform int keys[programCount];
    uniform uint64 values[2] = {0, 0x103}, marks[4] = {0, 0, 0, 0};
    uniform int8 low[programCount];
    keys[programIndex] = programIndex;
    look(0, keys, values, low, marks);
    return any(low[programIndex] != 3) || marks[3] != 1 ? 1 : 0;
}
