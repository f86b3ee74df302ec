#include "elementwise.h"

#include <stdbool.h>
#include <tgmath.h>
#include <ufunc.h>

/** The sum of two numbers. */
UF_VECTORIZE(types = (int8, int64, float32, float64), identity = 0)
uf_t add(uf_t a, uf_t b)
{
    return (uf_t)(a + b);
}

/* Every dtype, and the order of the operands matters. */
UF_VECTORIZE(types = (bool, int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16,
                      bfloat16, float32, float64, complex64, complex128))
uf_t mix(uf_t a, uf_t b)
{
    return (uf_t)(a + a + b);
}

/* The same values as mix, through a loop and so through lanes and masks. */
UF_VECTORIZE(types = (int32, float64))
uf_t mix_slowly(uf_t a, uf_t b)
{
    for (int i = 0; i < (int)a; i++)
        b += 2;
    return b;
}

UF_VECTORIZE(name = times)
double times_double(double a, double b)
{
    return a * b;
}

UF_VECTORIZE(name = times)
float times_float(float a, float b)
{
    return a * b;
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

UF_VECTORIZE(types = (float32, float64))
uf_t multiply_add(uf_t a, uf_t b, uf_t c)
{
    return a * b + c;
}

UF_VECTORIZE(types = (float32, float64))
uf_t arithmetic(uf_t a, uf_t b)
{
    return sqrt(a * a + b * b) / (a - b) + a / 3;
}

UF_VECTORIZE(types = (int8, int32, int64, uint64))
void divide(uf_t a, uf_t b, uf_t *quotient, uf_t *remainder)
{
    *quotient = (uf_t)(a / b);
#ifdef __UFUNCC__ /* elsewhere uf_t is double, which has no % */
    *remainder = (uf_t)(a % b);
#else
    *remainder = fmod(a, b);
#endif
}

UF_VECTORIZE(types = (float32, float64))
uf_t exponential(uf_t x)
{
    return exp(x);
}

UF_VECTORIZE(types = (float32, float64))
uf_t logarithm(uf_t x)
{
    return log(x);
}

UF_VECTORIZE(types = (float32, float64))
uf_t sine(uf_t x)
{
    return sin(x);
}

UF_VECTORIZE(types = (float32, float64))
uf_t tail(uf_t x)
{
    return erfc(x);
}

UF_VECTORIZE()
double piecewise(double x)
{
    if (x <= 0)
        return x * x;
    return x < 1 ? sqrt(x) : 1 / x;
}

UF_VECTORIZE()
int32_t escape_time(double re, double im, int32_t limit)
{
    double x = 0, y = 0;
    int32_t steps = 0;

    while (steps < limit && x * x + y * y < 4) {
        double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        steps++;
    }
    return steps;
}

/* A macro, a struct, a table and a helper. */
#define SEGMENTS 4

typedef struct Knot {
    double at, value;
} Knot;

static Knot knots[SEGMENTS + 1] = {{0, 1}, {1, 3}, {2.5, -2}, {4, 0}, {8, 7}};

static double between(const Knot *left, const Knot *right, double x)
{
    return left->value + (right->value - left->value) * (x - left->at) / (right->at - left->at);
}

UF_VECTORIZE()
double interpolate(double x)
{
    int i = 0;

    while (i < SEGMENTS - 1 && x > knots[i + 1].at)
        i++;
    return between(&knots[i], &knots[i + 1], x);
}

UF_VECTORIZE()
void sometimes(double x, double *positive, int32_t *negative)
{
    if (x > 0)
        *positive = x;
    if (x < 0)
        *negative = 1;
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

UF_VECTORIZE(status = negative)
int pass_on(int code, int *copy)
{
    *copy = code;
    return code;
}

UF_VECTORIZE()
double uniform(uint64_t seed, uint64_t index)
{
    return uf_uniform(seed, index, 7);
}

UF_VECTORIZE(types = (uint8, int32, float16, float64), reorderable)
uf_t larger(uf_t a, uf_t b)
{
    return a > b ? a : b;
}

UF_VECTORIZE(types = (int64, float64))
uf_t minus(uf_t a, uf_t b)
{
    return a - b;
}

/* Its identity is only a start value: gcd(0, -4) is not -4. */
UF_VECTORIZE(identity = 0)
int32_t gcd(int32_t a, int32_t b)
{
    while (b != 0) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

UF_VECTORIZE(identity = -INFINITY)
double log_add(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

UF_VECTORIZE(identity = -1)
uint8_t both(uint8_t a, uint8_t b)
{
    return a & b;
}

UF_VECTORIZE(types = (complex64, complex128), identity = 1)
uf_t multiply(uf_t a, uf_t b)
{
    return a * b;
}

/* A fold whose total has another dtype than its elements. */
UF_VECTORIZE()
double shift_in(double number, uint8_t digit)
{
    return 10 * number + digit;
}

UF_VECTORIZE()
bool below(double a, double b)
{
    return a < b;
}

/* A Jacobi step. */
UF_VECTORIZE()
double average(double north, double south, double west, double east)
{
    return (north + south + west + east) / 4;
}

static int32_t tickets;

int32_t tickets_issued(void)
{
    return tickets;
}

UF_VECTORIZE(targets = (cpu))
int32_t next_ticket(int32_t step)
{
    return tickets += step;
}

void (*callback)(void);

UF_VECTORIZE(targets = (cpu))
int32_t call_back(int32_t x)
{
    callback();
    return x;
}
