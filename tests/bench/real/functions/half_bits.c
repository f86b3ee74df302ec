/* Bit tricks through a union and memcpy: rounding to half precision. */
#include "../row.h"

#include <string.h>

static uint32_t bits_of(float x)
{
    union {
        float real;
        uint32_t bits;
    } both;

    both.real = x;
    return both.bits;
}

static float float_of(uint32_t bits)
{
    float x;

    memcpy(&x, &bits, sizeof x);
    return x;
}

UF_VECTORIZE()
uint32_t half_bits(float x)
{
    uint32_t sign = (bits_of(x) >> 16) & 0x8000, size = bits_of(x) & 0x7fffffff;

    if (size > 0x7f800000)
        return sign | 0x7e00;
    if (size >= 0x477ff000)
        return sign | 0x7c00;
    if (size < 0x38800000)
        return sign | (bits_of(float_of(size) + 0.5f) - bits_of(0.5f));
    size += 0xfff + ((size >> 13) & 1);
    return sign | ((size - 0x38000000) >> 13);
}

ROW(FIRST_GROUP, U32(1) = half_bits(F32(0)), {-0.05, 0.05});
