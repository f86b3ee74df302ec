/* Structs as dtypes. */
#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <ufunc.h>

typedef struct {
    float x, y;
} point;

typedef struct estimate_tag {
    double value;
    int8_t code;
} estimate;

struct body {
    point at;
    double speed[2];
    struct {
        bool is_alive;
        int16_t age;
    };
    float complex spin;
};

typedef struct __attribute__((packed)) {
    uint8_t tag;
    double weight;
} tight;

/* These three are large, for their arrays. */
typedef struct {
    int degree;
    double decay, terms[12];
} model;

typedef struct {
    int16_t count;
    float powers[5];
} series;

typedef struct __attribute__((packed)) {
    uint8_t count;
    int32_t items[5];
} tight_list;

/** Halfway from one to the other. */
UF_VECTORIZE()
point middle(point a, const point *b)
{
    return (point){(a.x + b->x) / 2, (a.y + b->y) / 2};
}

UF_VECTORIZE(status)
int guess_root(double x, estimate *result)
{
    *result = (estimate){sqrt(fabs(x)), (int8_t)(x > 100)};
    return x < 0;
}

UF_VECTORIZE(inout = (b))
void advance(struct body *b, double seconds)
{
    b->at.x += (float)(b->speed[0] * seconds);
    b->at.y += (float)(b->speed[1] * seconds);
    b->is_alive = ++b->age < 5;
    b->spin = -b->spin;
}

UF_VECTORIZE(defaults = (times = 2), reduce = (add_up))
double weigh(tight t, int times)
{
    return t.tag + t.weight * times;
}

UF_VECTORIZE(identity = 0)
double add_up(double a, double b)
{
    return a + b;
}

UF_VECTORIZE()
double evaluate(const model *m, double x)
{
    double sum = 0;

    for (int k = m->degree; k >= 0; k--)
        sum = sum * x + m->terms[k];
    return sum * exp(-m->decay) + sin(x);
}

/* The last power is left as it starts. */
UF_VECTORIZE()
void expand(float x, series *s)
{
    float power = 1;

    while (s->count < 4) {
        s->powers[s->count++] = power;
        power *= x;
    }
}

UF_VECTORIZE()
tight_list reversed(tight_list list)
{
    tight_list result = {.count = list.count};

    for (int i = 0; i < list.count; i++)
        result.items[i] = list.items[list.count - 1 - i];
    return result;
}

typedef struct {
    point corners[3];
} triangle;

static float across(const point *from, int steps)
{
    return from[steps].x;
}

UF_VECTORIZE()
float corner(const triangle *t, int i)
{
    return across(t->corners, i) + t->corners[i].y;
}

UF_GUVECTORIZE()
point centre(int n, const point points[n])
{
    float x = 0, y = 0;

    for (int i = 0; i < n; i++) {
        x += points[i].x;
        y += points[i].y;
    }
    return (point){x / (float)n, y / (float)n};
}

UF_GUVECTORIZE()
void grade(int n, const double x[n], estimate least, estimate marks[n])
{
#pragma omp simd
    for (int i = 0; i < n; i++)
        marks[i] = (estimate){x[i] - least.value, (int8_t)(x[i] < least.value ? least.code : 0)};
}

typedef struct {
    uf_t low, high;
} span;

UF_VECTORIZE(types = (float32, float64))
uf_t width(span s)
{
    return s.high - s.low;
}

/* It may fail, so its result goes through a pointer that it never had. */
UF_VECTORIZE()
point via_heap(int n)
{
    float *room = malloc(sizeof *room * (size_t)n);

    room[n - 1] = (float)n;
    point result = {room[n - 1], 1};
    free(room);
    return result;
}
