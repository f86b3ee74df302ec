/* Complex numbers in structs, over a table of bands: the response of an equaliser. */
#include "../row.h"

#include <math.h>

#define BANDS 5

enum Shape { HIGH_PASS, PEAK, LOW_PASS };

typedef struct Complex {
    float re, im;
} Complex;

/* The centre is the tangent of half the angular frequency. */
typedef struct Band {
    int shape;
    float centre, damping, boost;
} Band;

static const Band EQUALISER[BANDS] = {{HIGH_PASS, 0.0026f, 1.414f, 1.0f},
                                      {PEAK, 0.0164f, 0.9f, 1.41f},
                                      {PEAK, 0.0655f, 0.5f, 0.79f},
                                      {PEAK, 0.2679f, 1.2f, 1.19f},
                                      {LOW_PASS, 1.7321f, 1.414f, 1.0f}};

static Complex times(Complex a, Complex b)
{
    Complex product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};

    return product;
}

static Complex over(Complex a, Complex b)
{
    float size = b.re * b.re + b.im * b.im;
    Complex inverse = {b.re / size, -b.im / size};

    return times(a, inverse);
}

static Complex response(const Band *band, float warped)
{
    float w = warped / band->centre;
    Complex above = {1.0f, 0.0f}, below = {1.0f - w * w, band->damping * w};

    switch (band->shape) {
    case HIGH_PASS:
        above.re = -w * w;
        break;
    case PEAK:
        above.re = below.re;
        above.im = below.im * band->boost;
        below.im /= band->boost;
        break;
    }
    return over(above, below);
}

/* The result is in decibels, for 48000 samples a second. */
UF_VECTORIZE()
float filter_gain(float hertz)
{
    Complex total = {1.0f, 0.0f};

    if (hertz <= 0.0f || hertz >= 24000.0f)
        return -200.0f;
    float warped = tanf(hertz * (3.14159265f / 48000.0f));
    for (int k = 0; k < BANDS; k++)
        total = times(total, response(&EQUALISER[k], warped));
    return 4.3429448f * logf(total.re * total.re + total.im * total.im);
}

ROW(SECOND_GROUP, F32(1) = filter_gain(F32(0)), {20, 20000});
