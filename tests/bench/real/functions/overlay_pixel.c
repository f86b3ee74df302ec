/* Bytes in local arrays, with 16-bit products: one packed pixel blended over another. */
#include "../row.h"

static void unpack(uint32_t pixel, uint8_t channels[4])
{
    for (int k = 0; k < 4; k++)
        channels[k] = (uint8_t)(pixel >> (8 * k));
}

/* The product over 255, rounded. */
static uint8_t scale(uint8_t a, uint8_t b)
{
    uint16_t product = (uint16_t)((uint16_t)a * b + 128);

    return (uint8_t)((product + (product >> 8)) >> 8);
}

static uint8_t invert(uint8_t a)
{
    return (uint8_t)~a;
}

static uint8_t overlay(uint8_t below, uint8_t above)
{
    if (below < 128)
        return scale((uint8_t)(below << 1), above);
    return invert(scale((uint8_t)(invert(below) << 1), invert(above)));
}

/* Alpha is the highest byte. */
UF_VECTORIZE()
uint32_t overlay_pixel(uint32_t backdrop, uint32_t source)
{
    uint8_t below[4], above[4];

    unpack(backdrop, below);
    unpack(source, above);
    uint8_t alpha = above[3];
    uint8_t rest = invert(alpha);
    if (alpha == 0)
        return backdrop;
    uint32_t pixel = (uint32_t)(alpha + scale(below[3], rest)) << 24;
    for (int k = 0; k < 3; k++) {
        uint8_t mixed =
            (uint8_t)(scale(overlay(below[k], above[k]), alpha) + scale(below[k], rest));
        pixel |= (uint32_t)mixed << (8 * k);
    }
    return pixel;
}

ROW(SECOND_GROUP, U32(2) = overlay_pixel(U32(0), U32(1)), {0, 4294967295.0}, {0, 4294967295.0});
