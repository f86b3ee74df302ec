#include "../row.isph"

static inline void slope(const double y[3], double rho, double dy[3])
{
    dy[0] = 10.0d * (y[1] - y[0]);
    dy[1] = y[0] * (rho - y[2]) - y[1];
    dy[2] = y[0] * y[1] - 8.0d / 3.0d * y[2];
}

static inline void advance(const double y[3], const double dy[3], uniform double h, double moved[3])
{
    for (uniform int j = 0; j < 3; j++)
        moved[j] = y[j] + h * dy[j];
}

static inline double lorenz(double x0, double y0, double z0, double rho)
{
    const uniform double h = 0.01d;
    double y[3] = {x0, y0, z0}, k1[3], k2[3], k3[3], k4[3], trial[3];

    for (uniform int step = 0; step < 4; step++) {
        slope(y, rho, k1);
        advance(y, k1, 0.5d * h, trial);
        slope(trial, rho, k2);
        advance(y, k2, 0.5d * h, trial);
        slope(trial, rho, k3);
        advance(y, k3, h, trial);
        slope(trial, rho, k4);
        for (uniform int j = 0; j < 3; j++)
            y[j] += h / 6.0d * (k1[j] + 2.0d * (k2[j] + k3[j]) + k4[j]);
    }
    return y[2];
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(4) = lorenz(F64(0), F64(1), F64(2), F64(3));
    }
}
