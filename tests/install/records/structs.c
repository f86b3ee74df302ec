/* A ufunc for each way of passing a struct: as its numbers, as words, and in a block. */
#include "structs.h"

#include <ufunc.h>

UF_VECTORIZE()
reading doubled(reading r)
{
    return (reading){2 * r.value, (short)(r.code + 1)};
}

UF_VECTORIZE()
float height(const ramp *r, reading at)
{
    return r->heights[at.code % r->steps];
}

UF_GUVECTORIZE()
double weighted(int n, const reading r[n])
{
    double sum = 0;

    for (int i = 0; i < n; i++)
        sum += r[i].value * r[i].code;
    return sum;
}
