/* A recurrence cannot be marked, but each lane can run one, on a block of its own. */
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cpu))
void smooth(int n, const float x[n], float y[n])
{
    float level = 0;

    for (int i = 0; i < n; i++)
        y[i] = level += (x[i] - level) / 4;
}
