// Lanes that choose between structs still share one copy of a uniform member.
#include <stdlib.isph>
#include "../library/expect.isph"

struct Tagged { uniform int tag; int value; };

static Tagged tagged(uniform int tag) {
    Tagged t = {tag, 10 * tag};
    return t;
}
static Tagged one() { return tagged(1); }
static Tagged two() { return tagged(2); }

export uniform int check() {
    bool odd = programIndex % 2 != hidden_zero;
    Tagged t = odd ? one() : two();
    EXPECT(t.tag == 1 && t.value == (odd ? 10 : 20));
    t = programIndex < hidden_zero ? one() : two();
    EXPECT(t.tag == 2 && t.value == 20);

    Tagged (*make)() = one;
    if (odd)
        make = two;
    EXPECT(make().value == (odd ? 20 : 10));
    if (odd)
        EXPECT(make().tag == 2);
    return failures;
}
