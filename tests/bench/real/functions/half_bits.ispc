#include "../row.isph"

static inline unsigned int half_bits(float x)
{
    unsigned int sign = (intbits(x) >> 16) & 0x8000, size = intbits(x) & 0x7fffffff;

    if (size > 0x7f800000)
        return sign | 0x7e00;
    if (size >= 0x477ff000)
        return sign | 0x7c00;
    if (size < 0x38800000)
        return sign | (intbits(floatbits(size) + 0.5f) - intbits(0.5f));
    size += 0xfff + ((size >> 13) & 1);
    return sign | ((size - 0x38000000) >> 13);
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        U32(1) = half_bits(F32(0));
    }
}
