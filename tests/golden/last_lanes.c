/* A loop whose lanes end at different times. */
#include <ufunc.h>

UF_VECTORIZE()
int escape(float x, float c, int most)
{
    int steps = 0;

    for (; steps < most && x < 4; steps++)
        x = x * x + c;
    return steps;
}
