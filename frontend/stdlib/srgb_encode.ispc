// provides: float_to_srgb8
#include "overloads.isph"

// The curve is that of IEC 61966-2-1. Its power is smooth in the fourth root t, so
// this is 255 * (1.055 * t^(5/3) - 0.055) + 0.5 on [0.2365, 1], to within 0.0004
// (by Sollya's fpminimax).
template <typename T> static inline T level_from_fourth_root(T t) {
    T upper = -217.522614f + t * (167.605942f + t * (-81.2107239f + t * 17.3968086f));
    return -14.6842279f + t * (35.5972710f + t * (348.317902f + t * upper));
}

#define ENCODE(V) \
    static inline V int float_to_srgb8(V float v) { \
        V float linear = clamp(v, 0.f, 1.f); \
        V float curved = level_from_fourth_root(sqrt(sqrt(linear))); \
        return (V int)CHOOSE(V float, linear <= 0.0031308f, linear * (255 * 12.92f) + 0.5f, curved); \
    }

ENCODE(uniform)
ENCODE(varying)
