/* A switch that picks constants, statuses, and a fixed point: latitude and height. */
#include "../row.h"

#include <math.h>

static int ellipsoid(int model, double *radius, double *flattening)
{
    switch (model) {
    case 1:
        *radius = 6378.137;
        *flattening = 1.0 / 298.257223563;
        break;
    case 2:
        *radius = 6378.135;
        *flattening = 1.0 / 298.26;
        break;
    case 3:
        *radius = 6378.388;
        *flattening = 1.0 / 297.0;
        break;
    default:
        return -1;
    }
    return 0;
}

/* Lengths are in kilometres. The result is negative for an unknown model or a point too deep. */
UF_VECTORIZE()
int geodetic(int model, double x, double y, double z, double *lat, double *height)
{
    double radius, flattening, normal = 0.0, lifted = z;

    *lat = 0.0;
    *height = 0.0;
    if (ellipsoid(model, &radius, &flattening) != 0)
        return -1;
    double e2 = flattening * (2.0 - flattening), across2 = x * x + y * y;
    if (across2 + z * z < 0.04 * radius * radius)
        return -2;
    for (int step = 0; step < 30; step++) {
        double sine = lifted / sqrt(across2 + lifted * lifted), before = lifted;
        normal = radius / sqrt(1.0 - e2 * sine * sine);
        lifted = z + normal * e2 * sine;
        if (fabs(lifted - before) < 1.0e-10)
            break;
    }
    *lat = atan2(lifted, sqrt(across2));
    *height = sqrt(across2 + lifted * lifted) - normal;
    return 0;
}

ROW(SECOND_GROUP, I32(4) = geodetic(I32(0), F64(1), F64(2), F64(3), &F64(5), &F64(6)), {1, 3},
    {-7000, 7000}, {-7000, 7000}, {-7000, 7000});
