// ASCII text to upper case.
// call: toUpper(text, bytes, n)
export void toUpper(const uniform uint8 text[], uniform uint8 upper[], uniform int length) {
    foreach (i = 0 ... length) {
        uint8 c = text[i];
        if (c >= 97 && c <= 122)
            c -= 32;
        upper[i] = c;
    }
}
