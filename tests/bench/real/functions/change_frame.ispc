#include "../row.isph"

static inline void set_identity(double m[3][3])
{
    for (uniform int row = 0; row < 3; row++)
        for (uniform int column = 0; column < 3; column++)
            m[row][column] = row == column ? 1.0d : 0.0d;
}

static inline void turn_about(uniform int axis, double angle, double m[3][3])
{
    uniform int a = (axis + 1) % 3, b = (axis + 2) % 3;
    double s = sin(angle), c = cos(angle);

    for (uniform int column = 0; column < 3; column++) {
        double first = m[a][column], second = m[b][column];
        m[a][column] = c * first + s * second;
        m[b][column] = c * second - s * first;
    }
}

static inline void apply(double m[3][3], const double v[3], double product[3])
{
    for (uniform int row = 0; row < 3; row++) {
        double sum = 0.0d;
        for (uniform int column = 0; column < 3; column++)
            sum += m[row][column] * v[column];
        product[row] = sum;
    }
}

static inline void change_frame(double lon, double lat, double node, double tilt, double spin,
                                double &new_lon, double &new_lat)
{
    double m[3][3], v[3], w[3], across;

    across = cos(lat);
    v[0] = across * cos(lon);
    v[1] = across * sin(lon);
    v[2] = sin(lat);
    set_identity(m);
    turn_about(2, node, m);
    turn_about(0, tilt, m);
    turn_about(2, spin, m);
    apply(m, v, w);
    across = sqrt(w[0] * w[0] + w[1] * w[1]);
    new_lon = across == 0.0d ? 0.0d : atan2(w[1], w[0]);
    new_lat = atan2(w[2], across);
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        double lon, lat;
        change_frame(F64(0), F64(1), F64(2), F64(3), F64(4), lon, lat);
        F64(5) = lon;
        F64(6) = lat;
    }
}
