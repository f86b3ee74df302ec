/* Newton's method with sin and cos, filling a struct: a place on an elliptic orbit. */
#include "../row.h"

#include <math.h>

typedef struct Anomaly {
    double sine, cosine;
} Anomaly;

static int solve(double mean, double e, Anomaly *anomaly)
{
    double angle = mean + (mean < 0.0 ? -0.85 : 0.85) * e;

    for (int step = 0; step < 20; step++) {
        anomaly->sine = sin(angle);
        anomaly->cosine = cos(angle);
        double change = (angle - e * anomaly->sine - mean) / (1.0 - e * anomaly->cosine);
        if (fabs(change) < 1.0e-13)
            return 0;
        angle -= change;
    }
    return 1;
}

/* The result is -1 for an orbit that is no ellipse, and 1 if the method did not converge. */
UF_VECTORIZE()
int kepler(double axis, double e, double mean, double *x, double *y)
{
    const double turn = 6.283185307179586;
    Anomaly anomaly;

    *x = 0.0;
    *y = 0.0;
    if (axis <= 0.0 || e < 0.0 || e >= 1.0)
        return -1;
    int status = solve(mean - turn * floor(mean / turn + 0.5), e, &anomaly);
    *x = axis * (anomaly.cosine - e);
    *y = axis * sqrt(1.0 - e * e) * anomaly.sine;
    return status;
}

ROW(SECOND_GROUP, I32(3) = kepler(F64(0), F64(1), F64(2), &F64(4), &F64(5)), {0.3, 5}, {0, 0.95},
    {-20, 20});
