#include "structs.h"

#include <ufunc.h>

UF_VECTORIZE()
reading climb(const ramp *r, reading from)
{
    for (int i = 0; i < r->steps; i++)
        from.value += r->heights[i];
    from.code++;
    return from;
}
