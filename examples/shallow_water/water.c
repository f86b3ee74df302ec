/* The shallow-water equations by finite volumes, in units where gravity is 1. A cell has a depth h,
 * and a momentum in each direction. */
#include <math.h>
#include <ufunc.h>

/** Rusanov's flux from cell 1 to cell 2. The momentum p is through their face, and q along it. */
UF_VECTORIZE()
void flux(double h1, double p1, double q1, double h2, double p2, double q2, double *of_h,
          double *of_p, double *of_q)
{
    double u1 = p1 / h1, u2 = p2 / h2;
    double fastest = fmax(fabs(u1) + sqrt(h1), fabs(u2) + sqrt(h2));

    *of_h = (p1 + p2 - fastest * (h2 - h1)) / 2;
    *of_p = (p1 * u1 + h1 * h1 / 2 + p2 * u2 + h2 * h2 / 2 - fastest * (p2 - p1)) / 2;
    *of_q = (q1 * u1 + q2 * u2 - fastest * (q2 - q1)) / 2;
}

/** Adds to a cell, in place, what flows in through its four faces in a time of `dt`. */
UF_VECTORIZE(inout = (amount))
void advance(double *amount, double west, double east, double north, double south, double dt)
{
    *amount += dt * (west - east + north - south);
}
