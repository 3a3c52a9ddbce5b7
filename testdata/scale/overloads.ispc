// One name with many overloads, each of them called.
// repeat
struct S@ { float x; };
float get(S@ s) { return s.x; }
float twice@(S@ s) { return 2 * get(s); }
// end
