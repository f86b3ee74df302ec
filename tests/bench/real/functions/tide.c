/* A trigonometric series over a table of structs. The waves are made up. */
#include "../row.h"

#include <math.h>

typedef struct Wave {
    int day, moon, sun;
    double in_phase, drift, quadrature;
} Wave;

#define WAVES 20

static const Wave SPECTRUM[WAVES] = {
    {0, -3, -2, 1.3000, 0.00168, 0.1773},  {1, 0, 0, 0.2948, -0.00032, 0.2524},
    {2, 3, 2, -0.2550, -0.00126, 0.1983},  {0, -1, -1, -0.3209, 0.00200, 0.1013},
    {1, 2, 1, -0.0799, -0.00140, 0.0050},  {2, -2, -2, 0.1535, -0.00013, -0.0612},
    {0, 1, 0, 0.1765, 0.00158, -0.0838},   {1, -3, 2, 0.0249, -0.00197, -0.0663},
    {2, 0, -1, -0.1172, 0.00105, -0.0249}, {0, 3, 1, -0.1156, 0.00057, 0.0187},
    {1, -1, -2, 0.0005, -0.00181, 0.0464}, {2, 2, 0, 0.0968, 0.00184, 0.0495},
    {0, -2, 2, 0.0806, -0.00064, 0.0306},  {1, 1, -1, -0.0151, -0.00099, 0.0011},
    {2, -3, 1, -0.0826, 0.00195, -0.0250}, {0, 0, -2, -0.0571, -0.00162, -0.0368},
    {1, 3, 0, 0.0241, 0.00020, -0.0309},   {2, -1, 2, 0.0714, 0.00135, -0.0119},
    {0, 2, -1, 0.0398, -0.00200, 0.0103},  {1, -2, 1, -0.0300, 0.00132, 0.0258}};

UF_VECTORIZE()
double tide(double days)
{
    double centuries, day, moon, sun, angle, height;
    int k;

    centuries = days / 36525.0;
    day = fmod(0.31 + 0.9661368 * days, 1.0) * 6.283185307179586;
    moon = fmod(0.61 + 0.0366011 * days, 1.0) * 6.283185307179586;
    sun = fmod(0.78 + 0.0027379 * days, 1.0) * 6.283185307179586;
    height = 0.0;
    for (k = WAVES - 1; k >= 0; k--) {
        angle = SPECTRUM[k].day * day + SPECTRUM[k].moon * moon + SPECTRUM[k].sun * sun;
        height += (SPECTRUM[k].in_phase + SPECTRUM[k].drift * centuries) * cos(angle) +
                  SPECTRUM[k].quadrature * sin(angle);
    }
    return height;
}

ROW(FIRST_GROUP, F64(1) = tide(F64(0)), {0, 18000});
