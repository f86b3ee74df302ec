#include "marked.h"

#include <stdbool.h>
#include <string.h>
#include <tgmath.h>
#include <ufunc.h>

UF_GUVECTORIZE()
void in_steps(int n, const double x[n], double y[n])
{
#pragma omp simd
    for (int i = n - 1; i >= 0; i -= 3)
        y[i] = x[i] + i;
#pragma omp parallel for simd schedule(static)
    for (long i = 2; n > i; i = i + 6)
        y[i] += 100;
#pragma omp simd
    for (unsigned i = 0; i != (unsigned)n / 2; ++i)
        y[2 * (size_t)i] += x[2 * i + 1];
}

/* Everything is declared at the top, and the counter is read afterwards. */
UF_GUVECTORIZE()
void old_style(int n, const double x[n], double y[n])
{
    int i, j;
    double t;

#pragma omp parallel for private(j)
    for (i = 0; i < n; i++) {
        t = x[i];
        for (j = 0; j < 3; j++)
            t += j * x[i];
        y[i] = t;
    }
    if (n > 0)
        y[0] = i;
}

/* Idle lanes must neither load, divide nor store. */
UF_GUVECTORIZE()
void skipping(int n, const double x[n], double y[n])
{
#pragma omp simd
    for (int i = 0; i < n; i++) {
        if (i + 1 == n || x[i + 1] == 0)
            continue;
        int quotient = 60 / (int)x[i + 1];
        y[i] = x[i] > 0 ? quotient + floor(log2(x[i]) + 0.01) : -1;
    }
}

UF_GUVECTORIZE()
void all_operators(int n, const double x[n], double y[n])
{
    double sign = -1, least = 3;
    uint8_t any = 64, all = 0x7F, parity = 5;
    bool every = true, some = false;
    long total = 1000, most = -9;

#pragma omp simd reduction(* : sign) reduction(| : any) reduction(& : all) reduction(^ : parity) \
    reduction(&& : every) reduction(|| : some) reduction(- : total) reduction(min : least) reduction(max : most)
    for (int i = 0; i < n; i++) {
        uint8_t bits = (uint8_t)(x[i] + 8);
        sign *= x[i] < 0 ? -1 : 1;
        any |= bits;
        all &= bits | 32;
        parity ^= bits;
        every = every && x[i] != 7;
        some = some || x[i] == 6;
        total -= (long)x[i];
        least = x[i] < least ? x[i] : least;
        if (x[i] > (double)most)
            most = (long)x[i];
    }
    const double results[] = {sign,  least, any,           all,         parity,
                              every, some,  (double)total, (double)most};
    for (int i = 0; i < n && i < 9; i++)
        y[i] = results[i];
}

/* The unmarked code must run once, see all of the loop before it, and be seen by the next. */
UF_GUVECTORIZE()
void between_loops(int n, const double x[n], double y[n])
{
    int changes = 0;

#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] = x[i];
    for (int i = 1; i < n; i++) {
        y[i] += y[i - 1];
        changes += y[i] != y[i - 1];
    }
    double last = n > 0 ? y[n - 1]++ : 0;
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] += last * changes;
}

static double total_of(const double *x, int count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += x[i];
    return sum;
}

static void shift_all(double *y, const double *x, int count, double by, int *calls)
{
    ++*calls;
#pragma omp simd
    for (int i = 0; i < count; i++)
        y[i] = x[i] + by;
}

static int bump(double *value)
{
    return (int)++*value;
}

UF_GUVECTORIZE()
void through_helpers(int n, const double x[n], double y[n])
{
    int calls = 0;

    shift_all(y, x, n, total_of(x, n), &calls);
    if (n > 1 && bump(&y[1]) % 2 == 0)
        shift_all(y, y, n, 1, &calls);
    for (int i = 0; i < n && i < 3; i++)
        y[i] += total_of(y, n / 2) + calls;
}

UF_GUVECTORIZE()
void with_locals(int n, const double x[n], double y[n])
{
    const double weights[] = {1, 2, 3};
    double first[4] = {9, 9, 9, 9};

#pragma omp simd
    for (int i = 0; i < (n < 4 ? n : 4); i++)
        first[i] = x[i];
    for (int pass = 0; pass < 2; pass++) {
        double padded[n + 2];
        memset(padded, 0, sizeof padded);
#pragma omp simd
        for (int i = 0; i < n; i++)
            padded[i + 1] = pass == 0 ? x[i] : y[i];
#pragma omp simd
        for (int i = 0; i < n; i++) {
            double products[3];
            for (int k = 0; k < 3; k++)
                products[k] = weights[k] * padded[i + k];
            y[i] = products[0] + products[1] + products[2] + first[i % 4];
        }
    }
}

UF_GUVECTORIZE()
void leaving_early(int n, const double x[n], double y[n])
{
    for (int round = 1; n > 0; round++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < n; i++)
            sum += y[i] = x[i] * round;
        switch ((long)fabs(sum) % 3) {
        case 0:
            y[0] += 1;
            return;
        case 1:
            if (y[n - 1]-- > 0)
                goto done;
            break;
        default:
            y[n / 2] = 50;
        }
        if (round == 3)
            break;
    }
    return;
done:
    y[0] = -y[0];
}

UF_GUVECTORIZE()
void nested(int n, const double x[n], double y[n])
{
    int width = 5, rows = n / width;
    double all = 0;

#pragma omp parallel for collapse(2) reduction(+ : all)
    for (int i = 0; i < rows; i++)
        for (int j = width - 1; j > 0; j--)
            all += y[i * width + j] = x[j * rows + i];
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        double sum = all;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < (n < 70 ? n : 70); j++)
            sum += x[j] * i;
        y[(size_t)i * width] = sum;
    }
}

/* The marks of the next three are false promises. */

UF_GUVECTORIZE()
void carried(int n, const double x[n], double y[n])
{
    double before = 0;

#pragma omp simd
    for (int i = 0; i < n; i++) {
        y[i] = x[i] - before;
        before = x[i];
    }
#pragma omp simd
    for (int i = 1; i < n; i++)
        y[i] += y[i - 1];
#pragma omp simd
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < 2; j++)
            y[i + j] += x[i];
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[0] += x[i];
}

UF_GUVECTORIZE()
void running_total(int n, const double x[n], double y[n])
{
    double sum = 0, last = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        sum += x[i];
        y[i] = sum;
    }
#pragma omp simd
    for (int i = 0; i < n; i++)
        last = x[i];
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] += last;
}

UF_GUVECTORIZE()
void searching(int n, const double x[n], double y[n])
{
    double most = -99;
    int where = 0;

#pragma omp simd reduction(max : most)
    for (int i = 0; i < n; i++) {
        if (x[i] > most) {
            most = x[i];
            where = i;
        }
    }
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] = most * where;
}

/* The outer loop lends a variable that is declared outside it. */
UF_GUVECTORIZE()
void lending(int n, const double x[n], double y[n])
{
    double outer;

#pragma omp parallel for
    for (int i = 0; i < (n < 3 ? n : 3); i++) {
        double inner = x[i], sum = 0;
        outer = i;
        bump(&outer);
        bump(&inner);
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < n; j++)
            sum += x[j] * inner * outer;
        y[i] = sum;
    }
}

typedef struct Span {
    double low, high;
    int count;
} Span;

static void widen(Span *span, double value)
{
    *span = (Span){fmin(span->low, value), fmax(span->high, value), span->count + 1};
}

UF_GUVECTORIZE()
void with_records(int n, const double x[n], double y[n])
{
    Span span = {0, 0, 0}, copy;
    double complex turn = 0;

    for (int i = 0; i < n && i < 10; i++) {
        widen(&span, x[i]);
        y[i] = 1;
    }
    copy = span;
#pragma omp simd reduction(+ : turn)
    for (int i = 0; i < n; i++) {
        Span own = copy;
        widen(&own, 2 * x[i]);
        y[i] += own.high - own.low + own.count;
        turn += x[i] * I + 1;
    }
    if (n > 0)
        y[0] = creal(turn) * cimag(turn);
}

/* Teams in one warp meet different numbers of barriers. */
UF_GUVECTORIZE(out = (y))
void unevenly(int n, const double x[n], double y[n])
{
    for (int round = 0; n > 0 && round < x[0]; round++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < n; i++)
            sum += x[i];
#pragma omp simd
        for (int i = 0; i < n; i++)
            y[n - 1 - i] += sum + i;
    }
}
