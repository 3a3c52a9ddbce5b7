// Prints amounts in cents as right-aligned lines of text, such as "  $1,234.56".
// call: formatAll(k, bytes, 12, n / 2 + 1)
static void formatAmount(uniform uint8 text[], int start, int width, int cents) {
    int at = start + width - 1;
    text[at--] = 10; // newline
    text[at--] = 48 + cents % 10;
    text[at--] = 48 + cents / 10 % 10;
    text[at--] = 46; // point

    int dollars = cents / 100;
    int digits = 0;
    do {
        if (digits > 0 && digits % 3 == 0)
            text[at--] = 44; // comma
        text[at--] = 48 + dollars % 10;
        dollars /= 10;
        digits++;
    } while (dollars > 0);

    text[at--] = 36; // dollar sign
    while (at >= start)
        text[at--] = 32; // space
}

export void formatAll(const uniform int cents[], uniform uint8 text[], uniform int width, uniform int count) {
    foreach (i = 0 ... count) {
        formatAmount(text, i * width, width, cents[i]);
    }
}
