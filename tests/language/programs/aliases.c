/* One place that is reached in two ways, and values whose address outlives their expression. Each
 * has a math call or a loop, so that it is rewritten for lanes. exp(0) and cos(0) are exact. */
#include "cases.h"

#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    double x, y;
} Point;

EXACT(field_through_a_pointer)
{
    Point v = {x, n}, *p = &v;
    v.x = exp(0 * x);
    v.y = p->x + 1;
    return v.y;
}

static void shear(Point *out, const Point *in, double angle)
{
    double c = cos(angle);
    out->x = in->x + c * in->y;
    out->y = in->y + c * in->x;
}

EXACT(struct_in_place)
{
    Point v = {x, n};
    shear(&v, &v, 0 * x);
    return v.y;
}

EXACT(array_through_a_pointer)
{
    double v[2] = {x, n}, *p = v;
    v[0] = exp(0 * x);
    v[1] = p[0] + 1;
    return v[1] * v[0];
}

EXACT(union_read_as_another_member)
{
    union {
        Point point;
        double parts[2];
    } u = {{x, n}};
    u.point.x = exp(0 * x);
    u.point.y = u.parts[0] + 1;
    return u.parts[1];
}

typedef struct {
    double a[3];
} Vec;

typedef struct {
    int tag;
    Vec inner;
} Nested;

static Vec make(double x)
{
    return (Vec){{x, x + 1, x + 2}};
}

static Nested nest(double x)
{
    return (Nested){1, make(x)};
}

static double total(const double *p)
{
    return exp(0 * p[0]) + p[1] + p[2];
}

EXACT(array_of_a_result)
{
    return total(make(x).a) + 2 * total(nest(n).inner.a) + make(x).a[n & 1];
}

EXACT(array_of_other_values)
{
    Vec v = make(x), w = make(n), copy;
    double sum = total((n > 0 ? v : w).a);
    sum += 2 * total((copy = w).a);
    sum += 4 * total((w.a[1] += 1, w).a);
    return sum + 8 * total(__extension__({ make(x + n); }).a) + copy.a[1];
}

EXACT(temporaries_in_a_loop)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += total(make(x + i).a) + total((double[]){0, i, x});
    return sum;
}

static double twice(double *at)
{
    return *at *= 2;
}

/* C11 6.7.9 runs the items one after the other, in any order. */
#pragma GCC diagnostic ignored "-Wunsequenced"

EXACT(items_of_an_initialiser_keep_their_values)
{
    double t = x;
    Point p = {(t = exp(0 * x), t), (twice(&t), t = n + exp(0 * x), t)};
    double complex z, both[] = {(z = exp(0 * x), z), (z = 5 + exp(0 * x), z)};
    return 1000 * p.x + p.y + creal(both[0]) / creal(both[1]);
}

/* One element in a block runs far longer than the rest. */
static int turns(int n)
{
    return n > 45 ? 100 : n & 1;
}

EXACT(address_as_an_integer)
{
    int s = 0, count = turns(n);
    uintptr_t address = (uintptr_t)&s;
    for (int i = 0; i < count; i++) {
        s += 1;
        *(int *)address += 1;
    }
    return s;
}

static void bump_at(uintptr_t address)
{
    int *at;
    memcpy(&at, &address, sizeof at);
    *at += 1;
}

EXACT(address_as_bytes_in_a_helper)
{
    int s = 0, count = turns(n);
    uintptr_t address = (uintptr_t)&s;
    for (int i = 0; i < count; i++) {
        s += 1;
        bump_at(address);
    }
    return s;
}

EXACT(address_kept_from_inside_a_loop)
{
    int s = 0, count = turns(n) + 1;
    uintptr_t address = 0;
    for (int i = 0; i < count; i++) {
        s += 1;
        address = (uintptr_t)&s;
    }
    s += 5;
    return *(int *)address;
}

EXACT(written_through_a_pointer_that_was_const)
{
    int k = 3;
    struct {
        const int *at;
    } holder = {&k};
    *(int *)holder.at += n;
    return k * exp(0 * x);
}

EXACT(complex_store_that_moves_its_index)
{
    union {
        double complex v[2];
        uint64_t bits[4];
    } u = {{0, 0}};
    u.v[u.bits[0] != 0] = x + 2 * I;
    return cimag(u.v[0]) * exp(0 * x);
}

EXACT(complex_store_that_moves_its_bytes)
{
    float complex v[2] = {0, 0};
    const unsigned char *bytes = (const unsigned char *)v;
    *(v + (bytes[3] != 0)) = (float)x + 2 * I;
    return cimagf(v[0]) * exp(0 * x);
}
