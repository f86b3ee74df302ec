#include "../row.isph"

static inline int ellipsoid(int model, double &radius, double &flattening)
{
    switch (model) {
    case 1:
        radius = 6378.137d;
        flattening = 1.0d / 298.257223563d;
        break;
    case 2:
        radius = 6378.135d;
        flattening = 1.0d / 298.26d;
        break;
    case 3:
        radius = 6378.388d;
        flattening = 1.0d / 297.0d;
        break;
    default:
        return -1;
    }
    return 0;
}

/* Lengths are in kilometres. The result is negative for an unknown model or a point too deep. */
static inline int geodetic(int model, double x, double y, double z, double &lat, double &height)
{
    double radius, flattening, normal = 0.0d, lifted = z;

    lat = 0.0d;
    height = 0.0d;
    if (ellipsoid(model, radius, flattening) != 0)
        return -1;
    double e2 = flattening * (2.0d - flattening), across2 = x * x + y * y;
    if (across2 + z * z < 0.04d * radius * radius)
        return -2;
    for (uniform int step = 0; step < 30; step++) {
        double sine = lifted / sqrt(across2 + lifted * lifted), before = lifted;
        normal = radius / sqrt(1.0d - e2 * sine * sine);
        lifted = z + normal * e2 * sine;
        if (abs(lifted - before) < 1.0d-10)
            break;
    }
    lat = atan2(lifted, sqrt(across2));
    height = sqrt(across2 + lifted * lifted) - normal;
    return 0;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double lat, height;
        I32(4) = geodetic(I32(0), F64(1), F64(2), F64(3), lat, height);
        F64(5) = lat;
        F64(6) = height;
    }
}
