/* Jumps, calls and the order of effects. */
#include "cases.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wdangling-else"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"

EXACT(goto_past_an_initialiser)
{
    double result = x;
    if (n < 0)
        goto done;
    const double scale = n * 0.5;
    int table[3] = {1, n};
    struct {
        int a, b;
    } pair = {.b = n};
    result = result * scale + table[n % 3] + pair.a + pair.b;
done:
    return result;
}

EXACT(goto_backwards)
{
    int turns = 0;
again:;
    int fresh[2] = {turns};
    x += fresh[1]++ + fresh[0];
    if (++turns < n)
        goto again;
    return x;
}

EXACT(goto_into_a_loop)
{
    int i = 0;
    if (n & 1)
        goto middle;
    for (; i < 3; i++) {
        x *= 2;
    middle:
        x += i;
    }
    return x;
}

EXACT(goto_out_of_loops)
{
    int i, j = 0;
    for (i = 0; i < 8; i++)
        for (j = 0; j < 8; j++)
            if (i * j > n)
                goto found;
    return -1;
found:
    return i * 10 + j;
}

EXACT(switch_falls_through)
{
    switch (n % 5) {
        int declared;
    default:
        x += 1;
    case 0:
        declared = 4;
        x *= declared;
        break;
    case -1:;
        double initialised = x / 3;
        x = initialised;
    case 2 ... 3:
        x -= 7;
    }
    return x;
}

EXACT(switch_on_narrow_and_wide_values)
{
    switch ((unsigned)n) {
    case -1:
        return 1;
    case 'a' - 90:
        return 2;
    }
    switch (n * 0x100000000LL) {
    case 0x200000000:
        return 3;
    case 0:
        return 4;
    }
    switch ((unsigned char)n)
    case 250:
        return 5;
    return x;
}

EXACT(case_ranges)
{
    switch (n++) {
    case -40 ... - 10:
        return 1;
    case 7 ... 2000000000:
        switch ((unsigned char)-n) {
        case 210 ... 230:
            return 2;
        }
    case 0:
        return 3;
    }
    return n;
}

EXACT(partial_initialiser_after_a_label)
{
    for (int i = 0; i < 4; i++) {
        switch (n & 1) {
        case 1:
            x += 1;
        case 0:;
            int fresh[2] = {i};
            struct {
                int given, zero;
            } pair = {.given = n};
            x += fresh[1]++ + fresh[0] + pair.given + pair.zero++;
        }
    }
    return x;
}

EXACT(duffs_device)
{
    int count = abs(n) + 1, turns = (count + 2) / 3;
    switch (count % 3) {
    case 0:
        do {
            x += 1;
        case 2:
            x *= 1.01;
        case 1:
            x -= 0.5;
        } while (--turns > 0);
    }
    return x;
}

EXACT(continue_inside_a_switch)
{
    for (int i = 0; i < n; i++) {
        switch (i % 4) {
        case 0:
            continue;
        case 1:
            break;
        default:
            x += i;
        }
        x *= 0.75;
    }
    return x;
}

EXACT(dangling_else)
{
    if (n > 0) {
        if (x > 0)
            return 1;
    } else
        x += 1000;
    if (n & 1)
        if (n & 2)
            x += 10;
        else
            x += 20;
    return x;
}

EXACT(empty_clauses_and_bodies)
{
    int i = 0, j;
    for (;;)
        if (++i > n)
            break;
    for (j = 0; j < n; j += 2)
        ;
    for (int a = 1, *b = &a, c[2] = {1, 2}; a < n;)
        *b += c[a & 1], j++;
    return i * 1000 + j;
}

EXACT(short_circuits)
{
    int calls = 0, *none = n < 0 ? NULL : &n;
    int first = none && *none > 5 && ++calls, second = x > 0 || (calls += 2);
    n > 7 ? (void)calls++ : (void)0;
    return first + 2 * second + 4 * calls;
}

static int next(int *counter)
{
    return (*counter)++;
}

EXACT(target_is_evaluated_once)
{
    double values[4] = {x, 1, 2, 3};
    int wholes[4] = {n, 50, 60, 70}, i = 0, *p = wholes;
    values[i++] *= 1.5;
    wholes[next(&i)] /= n | 1;
    *p++ %= i + 1;
    return values[0] + values[1] + wholes[0] + wholes[1] + i + *p;
}

#define LARGER(a, b)                            \
    __extension__({                             \
        __typeof__(a) first = (a), other = (b); \
        first > other ? first : other;          \
    })

EXACT(statement_expressions)
{
    double larger = LARGER(x, 3.0);
    for (int i = 0; i < 5; i++)
        larger += ({
            if (i == n)
                break;
            i;
        });
    return larger + (n ?: 9);
}

EXACT(member_of_a_statement_expression)
{
    struct range {
        double low, high;
    } range = {x, n};
    return ({ range.high += 1, range; }).high;
}

#define CHECKED(value)      \
    __extension__({         \
        __label__ fine;     \
        int kept = (value); \
        if (kept > 0)       \
            goto fine;      \
        kept = 1;           \
    fine:                   \
        kept;               \
    })

EXACT(local_labels)
{
    int first = CHECKED(n);
    return first + 100 * CHECKED(-n);
}

static int fibonacci(int k)
{
    return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2);
}

EXACT(recursion)
{
    return fibonacci(abs(n) % 12);
}

static double odd_step(double value, int k);

static double even_step(double value, int k)
{
    return k == 0 ? value : odd_step(value / 3, k - 1) + 1;
}

static double odd_step(double value, int k)
{
    return k == 0 ? -value : even_step(value + k, k - 1) * 2;
}

EXACT(mutual_recursion)
{
    return even_step(x, abs(n) % 10);
}

static double descend(const double *above, int depth)
{
    double here[4] = {above[depth & 3] + 1, above[0], above[1] / 2, depth};
    return depth == 0 ? here[0] : descend(here, depth - 1) / 2 + here[depth & 3];
}

/* More than the 1 KB of stack that a GPU thread starts with. */
EXACT(deep_recursion)
{
    return descend((double[]){x, 1, 2, 3}, abs(n));
}

static double negated(double value)
{
    return -value;
}

static double squared(double value)
{
    return value * value;
}

static double (*chosen(int k))(double)
{
    return k & 1 ? negated : &squared;
}

static double applied_twice(double function(double), double value)
{
    return (*function)((**function)(value));
}

EXACT(function_pointers)
{
    return applied_twice(chosen(n), x) + (chosen(n) == negated);
}

EXACT(table_of_functions)
{
    static double (*const functions[])(double) = {negated, squared, fabs, floor};
    void (*erased)(void) = (void (*)(void))functions[n & 3];
    return ((double (*)(double))erased)(x);
}

EXACT(assertion_and_printing)
{
    assert(n >= -50 && "in range");
    if (n > 50)
        printf("%d %s %f %zu\n", n, "is too large for", (float)x, sizeof x);
    return x;
}

static double ends_without_return(double *out, int k)
{
    *out += k;
    if (k > 1000)
        return 1;
    __builtin_unreachable();
}

static _Noreturn void never(void)
{
    for (;;)
        assert(0);
}

EXACT(paths_that_never_run)
{
    if (n > 1000)
        ends_without_return(&x, n), never();
    return x;
}

/* A constant condition, as configuration macros leave, hides what no target could run. */
EXACT(dead_branches)
{
    if (0)
        fprintf(stderr, "%Lf\n", (long double)x);
    if (sizeof(int) == 2 && rand())
        exit(1);
    return sizeof x == 8 ? x : (double)sqrtl(x);
}

static int bump(double *value)
{
    return (int)(*value += 3) | 1;
}

EXACT(call_comes_before_its_update)
{
    double *alias = &x;
    x *= bump(&x);
    for (int i = 0; i < n % 3; i++) {
        x += bump(alias);
        *alias /= bump(&x);
    }
    return x;
}

/* Costly enough that vectors share one call of it between the arms of an `if`. */
static double halvings(double x, int most, int *calls)
{
    ++*calls;
    while (x > 1 && most-- > 0)
        x = x / 2 - 0.25;
    return x;
}

static void halve_into(double x, double *into)
{
    int calls = 0;

    *into += halvings(x, 3, &calls);
}

EXACT(one_helper_called_from_several_arms)
{
    int calls = 0;
    double y = 1, kept[2] = {0};

    if (n > 30)
        return 5 - halvings(-x, 9, &calls);
    if (x < -20) {
        x = -x;
        if (n == 7)
            goto out;
        y = halvings(x, 9, &calls);
        y += halvings(y * 40, 9, &calls);
        halve_into(x + n, kept);
    } else if (n & 1) {
        halvings(x, 9, &calls);
        y = halvings(x * 3, n, &calls);
        halve_into(y, kept + 1);
    } else {
        kept[1] = halvings(x + 7, 9, &calls);
        halve_into(x, kept);
        return kept[0] - kept[1] + calls;
    }
    y *= halvings(y + n, 9, &calls);
out:
    return y + calls * 100 + kept[0] + 2 * kept[1];
}
