/* The functions that auto.c and travel.py time. */
#include <tgmath.h>
#include <ufunc.h>

UF_VECTORIZE()
float cheap(float x, float y)
{
    return 2 * x + y;
}

/* Kepler's equation, by Newton's method. */
UF_VECTORIZE()
float costly(float anomaly, float y)
{
    float eccentricity = fabs(y) / 8, angle = anomaly;

    for (int i = 0; i < 12; i++)
        angle -= (angle - eccentricity * sin(angle) - anomaly) / (1 - eccentricity * cos(angle));
    return angle;
}

UF_VECTORIZE(identity = 0)
float total(float a, float b)
{
    return a + b;
}
