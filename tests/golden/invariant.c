/* Costly work on one operand, which is done once where that is a scalar. */
#include <math.h>
#include <ufunc.h>

UF_VECTORIZE()
double decay(double amount, double time, double rate)
{
    return amount * exp(-rate * rate) / time;
}
