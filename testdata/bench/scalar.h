// Lets a kernel compile as ordinary scalar code: a gang of one lane. The benchmark rewrites
// foreach as for. The language is C++ only for overloading, references and struct names.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <type_traits>

#define export extern "C"
#define uniform
#define varying
#define cif if
#define cfor for
#define cwhile while
#define programCount 1
#define programIndex 0
#define PI 3.1415926535f

typedef int8_t int8;
typedef int16_t int16;
typedef int32_t int32;
typedef int64_t int64;
typedef uint8_t uint8;
typedef uint16_t uint16;
typedef uint32_t uint32;
typedef uint64_t uint64;

template <class A, class B> std::common_type_t<A, B> min(A a, B b) { return a < b ? a : b; }
template <class A, class B> std::common_type_t<A, B> max(A a, B b) { return a > b ? a : b; }
template <class A, class B, class C> auto clamp(A x, B low, C high) { return min(max(x, low), high); }
template <class T> T rcp(T x) { return 1 / x; }
template <class T> T rsqrt(T x) { return 1 / sqrt(x); }
template <class T> T reduce_add(T x) { return x; }
template <class T> T reduce_min(T x) { return x; }
template <class T> T reduce_max(T x) { return x; }
template <class T> T exclusive_scan_add(T) { return 0; }
template <class T> T extract(T x, int) { return x; }
template <class T> int popcnt(T x) { return __builtin_popcountll(std::make_unsigned_t<T>(x)); }
template <class T, class V> int packed_store_active(T *to, V x) { return *to = x, 1; }

inline bool any(bool x) { return x; }
inline bool all(bool x) { return x; }
inline uint32 intbits(float x) { return __builtin_bit_cast(uint32, x); }
inline float floatbits(uint32 x) { return __builtin_bit_cast(float, x); }
inline void sincos(float x, float *s, float *c) { *s = sin(x), *c = cos(x); }
