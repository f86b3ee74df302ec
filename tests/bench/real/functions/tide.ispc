#include "../row.isph"

struct Wave {
    int day, moon, sun;
    double in_phase, drift, quadrature;
};

#define WAVES 20

static const uniform Wave SPECTRUM[WAVES] = {
    {0, -3, -2, 1.3000d, 0.00168d, 0.1773d}, {1, 0, 0, 0.2948d, -0.00032d, 0.2524d},
    {2, 3, 2, -0.2550d, -0.00126d, 0.1983d}, {0, -1, -1, -0.3209d, 0.00200d, 0.1013d},
    {1, 2, 1, -0.0799d, -0.00140d, 0.0050d}, {2, -2, -2, 0.1535d, -0.00013d, -0.0612d},
    {0, 1, 0, 0.1765d, 0.00158d, -0.0838d}, {1, -3, 2, 0.0249d, -0.00197d, -0.0663d},
    {2, 0, -1, -0.1172d, 0.00105d, -0.0249d}, {0, 3, 1, -0.1156d, 0.00057d, 0.0187d},
    {1, -1, -2, 0.0005d, -0.00181d, 0.0464d}, {2, 2, 0, 0.0968d, 0.00184d, 0.0495d},
    {0, -2, 2, 0.0806d, -0.00064d, 0.0306d}, {1, 1, -1, -0.0151d, -0.00099d, 0.0011d},
    {2, -3, 1, -0.0826d, 0.00195d, -0.0250d}, {0, 0, -2, -0.0571d, -0.00162d, -0.0368d},
    {1, 3, 0, 0.0241d, 0.00020d, -0.0309d}, {2, -1, 2, 0.0714d, 0.00135d, -0.0119d},
    {0, 2, -1, 0.0398d, -0.00200d, 0.0103d}, {1, -2, 1, -0.0300d, 0.00132d, 0.0258d}};

// The library has no fmod for doubles. This is exact, for an x that is not negative.
static inline double fraction(double x)
{
    return x - floor(x);
}

static inline double tide(double days)
{
    double centuries, day, moon, sun, angle, height;
    uniform int k;

    centuries = days / 36525.0d;
    day = fraction(0.31d + 0.9661368d * days) * 6.283185307179586d;
    moon = fraction(0.61d + 0.0366011d * days) * 6.283185307179586d;
    sun = fraction(0.78d + 0.0027379d * days) * 6.283185307179586d;
    height = 0.0d;
    for (k = WAVES - 1; k >= 0; k--) {
        angle = SPECTRUM[k].day * day + SPECTRUM[k].moon * moon + SPECTRUM[k].sun * sun;
        height += (SPECTRUM[k].in_phase + SPECTRUM[k].drift * centuries) * cos(angle) +
                  SPECTRUM[k].quadrature * sin(angle);
    }
    return height;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F64(1) = tide(F64(0));
    }
}
