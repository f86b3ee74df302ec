/* Division by a scalar. */
#include <ufunc.h>

UF_VECTORIZE()
int wrapped(int x, int offset, int period)
{
    return (x + offset) % period;
}
