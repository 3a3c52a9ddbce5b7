// Each mistake gives one message, and a syntax error hides no other function's mistakes.
struct Box { Missing content; int size; }; // ERROR "Missing"
const int limit = undefined + 1; // ERROR "'undefined' is not declared"
uniform int table[limit];
void takes(Absent a); // ERROR "Absent"
int broken(int x) { return x + ; } // ERROR "expected"

int user(Box box) {
    int a = nowhere * 2 + nowhere; // ERROR "'nowhere' is not declared"
    takes(box.content.field[nowhere] + table[0]);
    if (limit > a)
        return broken(-nowhere);
    return box; // ERROR "cannot return 'varying Box'"
}
