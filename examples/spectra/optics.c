/* The optics of a fibre spectrograph. Light of one wavelength from one fibre makes a spot on the
 * detector, whose place and shape vary slowly with the wavelength. */
#include <math.h>
#include <ufunc.h>

/** ()->(n): the first n Legendre polynomials at x. No input has n, so the caller names it. */
UF_GUVECTORIZE()
void legvander(double x, int n, double p[n])
{
    double previous = 0, current = 1;

    for (int k = 0; k < n; k++) {
        double next = ((2 * k + 1) * x * current - k * previous) / (k + 1);
        p[k] = current;
        previous = current;
        current = next;
    }
}

/* The integral up to u of He_k times the normal density, where He is Hermite's polynomial. */
static double hermite_integral(int k, double u)
{
    double previous = 0, current = 1;

    if (k == 0)
        return erfc(u * -0.70710678118654752) / 2;
    for (int i = 0; i < k - 1; i++) {
        double next = u * current - i * previous;
        previous = current;
        current = next;
    }
    return -current * exp(u * u / -2) * 0.39894228040143268;
}

/* How much of term k falls in each pixel of a line. Pixel i runs from i - 0.5 to i + 0.5. */
static void profiles(double centre, double sigma, int n, int pixels, double share[n][pixels])
{
#pragma omp simd collapse(2)
    for (int k = 0; k < n; k++)
        for (int i = 0; i < pixels; i++)
            share[k][i] = hermite_integral(k, (i + 0.5 - centre) / sigma) -
                          hermite_integral(k, (i - 0.5 - centre) / sigma);
}

/** The image of a Gauss-Hermite spot at (x, y). terms[j][k] weighs He_j down times He_k across. */
UF_GUVECTORIZE()
void spot(double x, double y, double sigma_x, double sigma_y, int n, const double terms[n][n],
          int rows, int columns, double image[rows][columns])
{
    double down[n][rows], across[n][columns];

    profiles(y, sigma_y, n, rows, down);
    profiles(x, sigma_x, n, columns, across);

    /* On a GPU, a group of threads shares these pixels. */
#pragma omp simd collapse(2)
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    sum += terms[j][k] * down[j][row] * across[k][column];
            image[row][column] = sum;
        }
    }
}
