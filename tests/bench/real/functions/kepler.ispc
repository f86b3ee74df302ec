#include "../row.isph"

struct Anomaly {
    double sine, cosine;
};

static inline int solve(double mean, double e, Anomaly &anomaly)
{
    double angle = mean + (mean < 0.0d ? -0.85d : 0.85d) * e;

    for (uniform int step = 0; step < 20; step++) {
        sincos(angle, &anomaly.sine, &anomaly.cosine);
        double change = (angle - e * anomaly.sine - mean) / (1.0d - e * anomaly.cosine);
        if (abs(change) < 1.0d-13)
            return 0;
        angle -= change;
    }
    return 1;
}

/* The result is -1 for an orbit that is no ellipse, and 1 if the method did not converge. */
static inline int kepler(double axis, double e, double mean, double &x, double &y)
{
    const uniform double turn = 6.283185307179586d;
    Anomaly anomaly;

    x = 0.0d;
    y = 0.0d;
    if (axis <= 0.0d || e < 0.0d || e >= 1.0d)
        return -1;
    int status = solve(mean - turn * floor(mean / turn + 0.5d), e, anomaly);
    x = axis * (anomaly.cosine - e);
    y = axis * sqrt(1.0d - e * e) * anomaly.sine;
    return status;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double x, y;
        I32(3) = kepler(F64(0), F64(1), F64(2), x, y);
        F64(4) = x;
        F64(5) = y;
    }
}
