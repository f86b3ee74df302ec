/* What the vectoriser must take care over. Each case has a loop or math, so that vectors pay. */
#include "cases.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"

static const int flags[4] = {1, 0, 2, 0};

static int steps_to_one(unsigned v)
{
    int steps = 0;

    for (; v > 1; steps++)
        v = v & 1 ? 3 * v + 1 : v / 2;
    return steps;
}

EXACT(a_jump_into_an_if_skips_its_condition)
{
    int64_t at = n > 5 ? INT64_C(1) << 40 : n & 3;

    if (n > 5)
        goto inside;
    if (flags[at]) {
        x += 1;
    inside:
        x *= 2;
    }
    return x + steps_to_one(n & 7);
}

EXACT(duffs_device_moves_a_pointer)
{
    double sums[4] = {0}, *p = sums;
    int turns = (n + 54) / 4;

    switch (n & 3) {
    case 0:
        do {
            x += 1;
        case 3:
            *p += x;
        default:
            p = sums + (turns & 3);
        } while (--turns > 0);
    }
    return sums[0] + 2 * sums[1] + 3 * sums[2] + 5 * sums[3];
}

#define LINK(k) n == (k) ? (k) + x:
#define LINKS(k) LINK(k) LINK((k) + 1) LINK((k) + 2) LINK((k) + 3) LINK((k) + 4) LINK((k) + 5)

EXACT(a_long_chain_of_choices_ends_in_a_statement)
{
    return (LINKS(0) LINKS(6) LINKS(12) LINKS(18) LINKS(24) isnan(x + 1)) + steps_to_one(n & 7);
}

EXACT(a_memset_spans_fields_of_two_sizes)
{
    struct {
        int first, second;
        double rest[2];
    } s = {n, 2, {x, 3}};

    s.rest[n & 1] += steps_to_one(n & 31);
    if (n & 2)
        memset(&s.first, 0, sizeof s - sizeof(double));
    return s.first + s.rest[0] + s.rest[1];
}

typedef struct Large {
    double numbers[40000];
} Large;

static double changed_in_a_copy(Large copy, int i)
{
    copy.numbers[1] += i;
    return copy.numbers[i & 3];
}

HOST(a_large_argument_is_not_copied_for_each_lane)
{
    static const Large zeros;

    return x + steps_to_one(n & 31) + (n == 7 ? changed_in_a_copy(zeros, n - 2) : 0);
}

static const double *either(const double *a, const double *b, int first)
{
    return first ? a : b;
}

EXACT(pointers_to_locals_meet_tables)
{
    static const double table[2] = {1, 2};
    double mixed[2] = {x, n}, apart[3] = {4, -x, 6};
    const double *p = either(mixed, table, n & 1), *q = either(apart, apart + 1, n & 2);

    return p[x > 0] + q[1] + (double)(q - apart) + steps_to_one(n & 7);
}

EXACT(shared_work_waits_for_a_lane)
{
    static const int *const nowhere[2];

    for (int k = 0; k < 2; k++)
        if (n > 99 + k)
            x += *nowhere[k];
    return x + steps_to_one(n + 50);
}

EXACT(a_shared_counter_outlives_its_loop)
{
    int k = 0, last = -1;

    for (; k < n; k++) {
        if (k * 3 > x)
            goto early;
        if (k & 1)
            last = k;
    }
    last = -last;
early:
    return k + 100 * last;
}

typedef struct mixed {
    int first[3];
    short second[2];
    double third[2];
} mixed;

static void clear_words(int *from, size_t count)
{
    memset(from, 0, count * sizeof *from);
}

EXACT(memset_runs_on_from_a_pointer_to_a_field)
{
    mixed a = {{n, 2, 3}, {4, (short)n}, {x, 7}}, b = a, c = a, d = a;
    int *start = a.first, k = n & 1;

    memset(start, 0, 6 * sizeof *start);
    memset(&b.first[2], 0, 2 * sizeof(int));
    memset(d.first, 0, (3 + (size_t)k) * sizeof(int));
    clear_words(c.first + k, 5 - (size_t)k);
    return a.first[k] + a.second[k] + a.third[k] + 3 * (b.first[k] + b.second[k] + b.third[k]) +
           7 * (c.first[k] + c.second[k] + c.third[k]) + 11 * (d.first[k] + d.second[k]);
}
