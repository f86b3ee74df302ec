#include <math.h>
#include <ufunc.h>

/** A multiplication and an addition: the time goes into moving the data. */
UF_VECTORIZE()
float to_fahrenheit(float celsius)
{
    return 1.8f * celsius + 32;
}

/** Solves Kepler's equation E - sin(E) / 2 = M by Newton's method: the time goes into computing. */
UF_VECTORIZE()
float solve_kepler(float mean_anomaly)
{
    float angle = mean_anomaly;

    for (int step = 0; step < 12; step++)
        angle -= (angle - sinf(angle) / 2 - mean_anomaly) / (1 - cosf(angle) / 2);
    return angle;
}
