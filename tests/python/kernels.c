/* The module that most of the Python tests import. */
#include <stdbool.h>
#include <tgmath.h>
#include <ufunc.h>
#include <unistd.h>

/* These three have the loops and the values of NumPy's add, copysign and modf. */

/** The sum of two numbers. */
UF_VECTORIZE(types = (bool, int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16,
                      float32, float64, complex64, complex128),
             identity = 0)
uf_t plus(uf_t a, uf_t b)
{
    return (uf_t)(a + b);
}

UF_VECTORIZE(types = (float16, float32, float64))
uf_t with_sign(uf_t magnitude, uf_t sign)
{
    return copysign(magnitude, sign);
}

UF_VECTORIZE(types = (float16, float32, float64))
void split(uf_t x, uf_t *fraction, uf_t *whole)
{
    *whole = trunc(x);
    *fraction = copysign(x - *whole, x);
}

/** Normal density, with a "quoted" word and a \ in its comment.
 *
 * It peaks at µ.
 */
UF_VECTORIZE(types = (float32, float64))
uf_t gaussian(uf_t x, uf_t mu, uf_t sigma)
{
    uf_t z = (x - mu) / sigma;
    return exp(z * z / -2) / (sigma * (uf_t)2.5066282746310002);
}

/* Not what pandas or CuPy would compute for this name. */
UF_VECTORIZE()
double add(double a, double b)
{
    return 10 * a + b;
}

UF_VECTORIZE(types = (bfloat16, float32))
uf_t halve(uf_t x)
{
    return x / 2;
}

UF_VECTORIZE()
double multiply_add(double a, double b, double c)
{
    return a * b + c;
}

UF_VECTORIZE()
float scale(float x, int exponent)
{
    return ldexp(x, exponent);
}

UF_VECTORIZE()
uint8_t inc(uint8_t x)
{
    return x + 1;
}

UF_VECTORIZE(inout = (total))
void deposit(double *total, double amount)
{
    *total += amount;
}

UF_VECTORIZE(status)
int root(double x, double *r)
{
    if (x < 0)
        return 1;
    *r = sqrt(x);
    return 0;
}

/* Each name means something else in Python. */
UF_VECTORIZE(name = lambda)
double awkward(double in, double out, double self, double order)
{
    return in + 10 * out + 100 * self + 1000 * order;
}

/* Gives x after as many dependent steps as it is asked for. */
UF_VECTORIZE()
double slowly(double x, int64_t steps)
{
    double y = 0;

    for (int64_t i = 0; i < steps; i++)
        y = y / 2 + x / 2;
    return y;
}

/* Blocks until there is a byte to read. */
UF_VECTORIZE(targets = (cpu))
int32_t receive(int32_t descriptor)
{
    unsigned char byte = 0;
    return read(descriptor, &byte, 1) == 1 ? byte : -1;
}
