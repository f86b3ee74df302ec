#include <math.h>
#include <ufunc.h>

/** How many steps of z = z * z + c stay within a radius of 2, up to `limit`. */
UF_VECTORIZE()
int escape_time(double c_real, double c_imag, int limit)
{
    double x = 0, y = 0;
    int steps = 0;

    /* Each element leaves this loop in its own time, on SIMD lanes as on GPU threads. */
    while (steps < limit && x * x + y * y <= 4) {
        double next_x = x * x - y * y + c_real;
        y = 2 * x * y + c_imag;
        x = next_x;
        steps++;
    }
    return steps;
}

/** A gufunc, (),()->(3): the red, green and blue for an escape time. The set itself is black. */
UF_GUVECTORIZE()
void colour(int steps, int limit, uint8_t rgb[3])
{
    float t = sqrtf((float)steps / (float)limit), u = 1 - t;

    rgb[0] = (uint8_t)(255 * 9 * u * t * t * t);
    rgb[1] = (uint8_t)(255 * 15 * u * u * t * t);
    rgb[2] = (uint8_t)(255 * 9 * u * u * u * t);
}
