/* The library of user.c. */
#include <ufunc.h>

UF_VECTORIZE()
float twice_plus(float x, float y)
{
    return 2 * x + y;
}

UF_VECTORIZE()
uint32_t churn(uint32_t x, int rounds)
{
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 15) * 2654435761u + 1;
    return x;
}
