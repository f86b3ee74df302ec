/* Ufuncs whose results show which threads ran them, and in what mode. */
#include <ufunc.h>

int team_size(void);

UF_VECTORIZE()
double quotient(double a, double b)
{
    return a / b;
}

UF_VECTORIZE(identity = 0)
double sum(double a, double b)
{
    return a + b;
}

UF_VECTORIZE(targets = (cpu, parallel))
int team(int unused)
{
    (void)unused;
    return team_size();
}
