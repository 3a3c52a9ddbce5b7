// provides: float_to_srgb8 srgb8_to_float
#include "overloads.isph"

// The curves are those of IEC 61966-2-1. Square roots take the steepness out of
// their powers, and leave functions that short polynomials fit (by Sollya's fpminimax).

// 255 * (1.055 * t^(5/3) - 0.055) + 0.5 on [0.2365, 1], to within 0.0004.
template <typename T> static inline T encoded_from_fourth_root(T t) {
    return -14.6842279f +
           t * (35.5972710f + t * (348.317902f + t * (-217.522614f + t * (167.605942f + t * (-81.2107239f + t * 17.3968086f)))));
}

// (1 + d)^0.8 on [-0.696, 0], to within a relative 6e-7.
template <typename T> static inline T four_fifths_power(T d) {
    T upper = 0.0622046664f + d * (0.213717878f + d * (0.253639489f + d * 0.147473827f));
    return 1.f + d * (0.800050378f + d * (-0.0784443617f + d * (0.0482792519f + d * upper)));
}

#define SRGB(V) \
    static inline V int float_to_srgb8(V float v) { \
        V float linear = clamp(v, 0.f, 1.f); \
        V float curved = encoded_from_fourth_root(sqrt(sqrt(linear))); \
        return (V int)CHOOSE(V float, linear <= 0.0031308f, linear * (255 * 12.92f) + 0.5f, curved); \
    } \
    static inline V float srgb8_to_float(V int v) { \
        V float level = (V float)clamp(v, 0, 255); \
        V float base = 1.f + (level - 255.f) * (1.f / (255 * 1.055f)); \
        V float curved = base * base * four_fifths_power(sqrt(base) - 1.f); \
        return CHOOSE(V float, level <= 255 * 0.04045f, level * (1.f / (255 * 12.92f)), curved); \
    }

SRGB(uniform)
SRGB(varying)
