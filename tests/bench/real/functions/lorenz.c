/* Small arrays handed to a helper: four steps of Runge and Kutta. */
#include "../row.h"

static void slope(const double y[3], double rho, double dy[3])
{
    dy[0] = 10.0 * (y[1] - y[0]);
    dy[1] = y[0] * (rho - y[2]) - y[1];
    dy[2] = y[0] * y[1] - 8.0 / 3.0 * y[2];
}

static void advance(const double y[3], const double dy[3], double h, double moved[3])
{
    for (int j = 0; j < 3; j++)
        moved[j] = y[j] + h * dy[j];
}

UF_VECTORIZE()
double lorenz(double x0, double y0, double z0, double rho)
{
    const double h = 0.01;
    double y[3] = {x0, y0, z0}, k1[3], k2[3], k3[3], k4[3], trial[3];

    for (int step = 0; step < 4; step++) {
        slope(y, rho, k1);
        advance(y, k1, 0.5 * h, trial);
        slope(trial, rho, k2);
        advance(y, k2, 0.5 * h, trial);
        slope(trial, rho, k3);
        advance(y, k3, h, trial);
        slope(trial, rho, k4);
        for (int j = 0; j < 3; j++)
            y[j] += h / 6.0 * (k1[j] + 2.0 * (k2[j] + k3[j]) + k4[j]);
    }
    return y[2];
}

ROW(FIRST_GROUP, F64(4) = lorenz(F64(0), F64(1), F64(2), F64(3)), {-15, 15}, {-20, 20}, {5, 40},
    {20, 35});
