/* Functions with the habits of real libraries, for test_habits.py. */
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ufunc.h>

/* Error handlers */

static void complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    abort();
}

UF_REPLACE(complain)
void quiet(const char *format, ...)
{
    (void)format;
}

UF_VECTORIZE()
double checked_root(double x)
{
    int complaints = 0;

    if (x < 0)
        complain("complaint %d: %g is negative", ++complaints, x);
    return complaints ? -complaints : sqrt(x);
}

/* Fields */

typedef struct estimate {
    double val, err;
} estimate;

UF_VECTORIZE(fields = (result), status)
int estimate_square(double x, estimate *result)
{
    result->val = x * x;
    result->err = fabs(x) / 4;
    return x > 1000 ? 7 : 0;
}

UF_VECTORIZE(fields = (a, b, out))
estimate estimate_sum(estimate a, const estimate *b)
{
    return (estimate){a.val + b->val, a.err + b->err};
}

struct body {
    struct {
        float x, y;
    } at;
    struct {
        unsigned hits : 3;
        int : 2;
        bool is_out;
    };
};

UF_VECTORIZE(fields = (b), inout = (b))
void nudge(struct body *b, float step)
{
    b->at.x += step;
    b->at.y -= step;
    b->hits++;
    b->is_out = b->at.x > 2;
}

struct frame {
    const double scale;
    double turn[2][2];
};

struct point {
    double at[2];
    int quadrant;
};

UF_GUVECTORIZE(fields = (f, to))
void transform(const struct frame *f, const double from[2], struct point *to)
{
    for (int i = 0; i < 2; i++)
        to->at[i] = f->scale * (f->turn[i][0] * from[0] + f->turn[i][1] * from[1]);
    to->quadrant = (to->at[0] < 0) + 2 * (to->at[1] < 0);
}

struct corner {
    float x, y, z, w[2];
};

struct triangle {
    struct corner a, b, c, middle;
};

UF_GUVECTORIZE(fields = (t, out))
struct triangle turned(struct triangle t)
{
    return (struct triangle){t.b, t.c, t.a, t.middle};
}

UF_GUVECTORIZE()
double *doubled(int n, const double x[n], double y[n])
{
    for (int i = 0; i < n; i++)
        y[i] = 2 * x[i];
    return y;
}

/* Constants. No code of the module can call the setter. */

double weights[] = {1, 10, 100};

void set_weight(int i, double weight)
{
    weights[i] = weight;
}

UF_VECTORIZE()
double weighted(double x, int i)
{
    return x * weights[i];
}

/* Private variables */

int sign = 1;
static double partial[3] = {0.5, 0.25};
static double *cursor = partial;
UF_PRIVATE(sign, partial, cursor, calls)

static double magnitude(double x)
{
    static int calls;

    if (x < 0)
        sign = -sign;
    *cursor++ += fabs(x);
    return ++calls;
}

UF_VECTORIZE(types = (float32, float64))
uf_t signed_sum(uf_t a, uf_t b)
{
    magnitude(a);
    double count = magnitude(b);
    return (uf_t)(sign * (partial[0] + partial[1] + partial[2] + 100 * count));
}

static double unchanged(double x)
{
    return x;
}

static double (*const steps[])(double) = {magnitude, unchanged};

UF_VECTORIZE()
double stepped(double x, int which)
{
    double value = steps[which](x);
    return sign * value;
}

static int halved(int n)
{
    if (n % 2)
        errno = EDOM;
    return n / 2;
}

UF_VECTORIZE()
int quarter_or_errno(int n)
{
    n = halved(halved(n));
    return errno ? -errno : n;
}

/* Frozen state */

static double squares[16];
static int filled, runs;

static void fill(double table[], int count)
{
    for (int i = 0; i < count; i++)
        table[i] = i * i;
}

static double square(int i)
{
    if (i >= filled) {
        fill(squares, i + 1);
        filled = i + 1;
    }
    return squares[i];
}

typedef struct link {
    struct link *next;
    const char *name;
    double *value;
} link;

static link *chain;

static void add_link(const char *name, double *value)
{
    link *added = malloc(sizeof *added);

    *added = (link){chain, name, value};
    chain = added;
}

UF_INIT()
void warm_up(void)
{
    double *own = calloc(4, sizeof *own);

    runs++;
    square(9);
    own[3] = getenv("PATH") ? 0.125 : -1;
    add_link("own", own + 3);
    add_link("third", &squares[3]);
}

UF_VECTORIZE()
double looked_up(int i)
{
    return square(i);
}

UF_VECTORIZE(identity = 0)
double plus_runs(double a, double b)
{
    return a + b * runs;
}

UF_VECTORIZE(string = (name), defaults = (name = "own", is_stored = false))
double linked(const char *name, double x, bool is_stored)
{
    for (link *each = chain; each; each = each->next) {
        if (strcmp(each->name, name) != 0)
            continue;
        if (is_stored)
            *each->value = x;
        return x * *each->value;
    }
    return NAN;
}

/* The heap */

static double *powers(double x, int n)
{
    double *all = malloc((size_t)n * sizeof *all);

    for (int i = 0; all && i < n; i++)
        all[i] = i ? all[i - 1] * x : 1;
    return all;
}

/* It leaks a block, and needs far more than a heap unless what it frees is used again. */
UF_VECTORIZE()
double power_sum(double x, int n)
{
    double *sums = calloc(1, sizeof *sums), total = 0;

    for (int round = 0; round < 40; round++) {
        double *all = powers(x, n);
        sums = realloc(sums, (size_t)(round + 2) * sizeof *sums);
        sums[round + 1] = sums[round];
        for (int i = 0; i < n; i++)
            sums[round + 1] += all[i];
        free(all);
        total = sums[round + 1];
    }
    free(NULL);
    return total / 40;
}

UF_VECTORIZE(status = negative)
int freed(int how, int *out)
{
    void (*release)(void *) = free;
    int *block = malloc(sizeof *block);

    *block = *out = how;
    release(block);
    if (how == 1)
        release(out);
    return how;
}

typedef struct entry {
    int key, position;
} entry;

static int comparisons;
UF_PRIVATE(comparisons)

static int by_key(const void *a, const void *b)
{
    comparisons++;
    return ((const entry *)a)->key - ((const entry *)b)->key;
}

UF_GUVECTORIZE()
int ranked(int n, const int keys[n], int wanted, int order[n], bool *has_compared)
{
    entry *entries = malloc((size_t)n * sizeof *entries);

    for (int i = 0; i < n; i++)
        entries[i] = (entry){keys[i], i};
    qsort(entries, (size_t)n, sizeof *entries, by_key);
    for (int i = 0; i < n; i++)
        order[i] = entries[i].position;
    const entry *found = bsearch(&(entry){wanted, 0}, entries, (size_t)n, sizeof *entries, by_key);
    int key = found ? found->key : -1;
    free(entries);
    *has_compared = comparisons > 0;
    return key;
}

/* Strings and defaults */

UF_VECTORIZE(string = (unit), defaults = (unit = "µs 'or\\so'", offset = -1.0 / 4, heap = 1 << 4))
double measured(double x, const char *unit, double offset, int heap)
{
    return x * (double)strlen(unit) + offset + heap;
}

UF_GUVECTORIZE(string = (mode))
double extreme(int n, const double x[n], const char *mode)
{
    double best = x[0];

    for (int i = 1; i < n; i++)
        best = strcmp(mode, "max") == 0 ? fmax(best, x[i]) : fmin(best, x[i]);
    return best;
}

UF_VECTORIZE(identity = 0)
double plus(double a, double b)
{
    return a + b;
}
