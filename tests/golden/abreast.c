/* The first loop waits for each step, so four elements share it. The second has no waits to fill.
 */
#include <ufunc.h>

UF_GUVECTORIZE(targets = (cpu))
void centre(int n, const double x[n], double y[n])
{
    double sum = 0;

    for (int i = 0; i < n; i++)
        sum += x[i];
    for (int i = 0; i < n; i++)
        y[i] = x[i] - sum / n;
}
