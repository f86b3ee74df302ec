#include "../row.isph"

static inline void unpack(uint32 pixel, uint8 channels[4])
{
    for (uniform int k = 0; k < 4; k++)
        channels[k] = (uint8)(pixel >> (8 * k));
}

/* The product over 255, rounded. */
static inline uint8 scale(uint8 a, uint8 b)
{
    uint16 product = (uint16)((uint16)a * b + 128);

    return (uint8)((product + (product >> 8)) >> 8);
}

static inline uint8 invert(uint8 a)
{
    return (uint8)~a;
}

static inline uint8 overlay(uint8 below, uint8 above)
{
    if (below < 128)
        return scale((uint8)(below << 1), above);
    return invert(scale((uint8)(invert(below) << 1), invert(above)));
}

/* Alpha is the highest byte. */
static inline uint32 overlay_pixel(uint32 backdrop, uint32 source)
{
    uint8 below[4], above[4];

    unpack(backdrop, below);
    unpack(source, above);
    uint8 alpha = above[3];
    uint8 rest = invert(alpha);
    if (alpha == 0)
        return backdrop;
    uint32 pixel = (uint32)(alpha + scale(below[3], rest)) << 24;
    for (uniform int k = 0; k < 3; k++) {
        uint8 mixed = (uint8)(scale(overlay(below[k], above[k]), alpha) + scale(below[k], rest));
        pixel |= (uint32)mixed << (8 * k);
    }
    return pixel;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        U32(2) = overlay_pixel(U32(0), U32(1));
    }
}
