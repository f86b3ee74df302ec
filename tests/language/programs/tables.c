/* Objects of static duration, and names that cross files: the other half is linked.c. */
#include "cases.h"
#include "linked.h"

#include <stdlib.h>

static double unmarked[] = {1.5, 2.5, 3.5};

static double pick(double *table, int k)
{
    return table[abs(k) % 3];
}

EXACT(table_without_const)
{
    return pick(unmarked, n) * x;
}

static double rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
static double *row_starts[] = {rows[0], rows[1], &unmarked[0]};
static struct {
    int count;
    double *terms;
} series[] = {{3, unmarked}, {2, rows[1] + 1}};

EXACT(tables_of_pointers_without_const)
{
    const double *last = series[n & 1].terms + series[n & 1].count - 1;
    return pick(row_starts[abs(n) % 3], (int)x) + *last;
}

struct state {
    const struct state *next[2];
    double value;
};

static const struct state odd;
static const struct state even = {{&even, &odd}, 2};
static const struct state odd = {{&odd, &even}, 3};

EXACT(tables_that_point_at_each_other)
{
    const struct state *state = &even;
    for (unsigned bits = (unsigned)abs(n); bits; bits >>= 1)
        state = state->next[bits & 1];
    return state->value * x;
}

static double step_down(double value, int k);
static double (*const steps[])(double, int) = {step_down, step_down};

static double step_down(double value, int k)
{
    return k == 0 ? value : steps[k & 1](value / 2, k - 1) + 1;
}

EXACT(table_and_function_that_name_each_other)
{
    return steps[0](x, n & 7);
}

static const struct {
    const char *name;
    const double *values;
    char code[4];
} entries[] = {{"first", (const double[]){1, 2}, "abcd"},
               {&"second" [1], (const double[]) { 3, 4 }, "e"}};

EXACT(literals_in_a_table)
{
    return entries[n & 1].name[2] + entries[n & 1].values[x > 0] + entries[n & 1].code[3];
}

EXACT(constant_expressions_in_a_table)
{
    enum { COUNT = 3 };
    static const double values[COUNT + 2] = {1.0 / 3, 2 * 3.14159f, COUNT ? -0.0 : 1, 1e308 * 10,
                                             sizeof(long) << 2};
    static const float sparse[1000] = {[999] = 1, [7] = 0.1};
    return values[abs(n) % 5] + sparse[n == 0 ? 999 : abs(n)];
}

static const int tentative[4];
static const int tentative[4] = {4, 5, 6, 7};
static int never_set[3];

EXACT(tentative_definitions)
{
    return tentative[n & 3] + never_set[abs(n) % 3];
}

EXACT(static_locals_with_one_name)
{
    static const int table[] = {1, 2};
    int first = table[n & 1];
    {
        static int table[] = {30, 40};
        return first + table[n & 1];
    }
}

static const double offset = 1;

static double helper(double value)
{
    return value + offset;
}

EXACT(statics_that_clash)
{
    return helper(x) * 1000 + linked_helper(x);
}

EXACT(table_in_another_file)
{
    return linked_table[n & 3] * x;
}

HOST(external_table_without_const)
{
    return linked_weights[n & 1] * x;
}

EXACT(inline_functions_of_a_header)
{
    return cubed(x) + shared_clamp(n) + linked_cube(x / 3);
}

EXACT(unusual_definitions_in_another_file)
{
    return linked_old_style(x, n) + linked_chooser(n)(x);
}

HOST(tentative_definitions_in_another_file)
{
    return linked_unset[n & 1] += x + !linked_hook;
}

struct pair {
    float first;
};

EXACT(struct_from_another_file)
{
    struct pair mine = {(float)x};
    struct range range = linked_range(x, n);
    return range.high - range.low + mine.first + linked_pair(n);
}

EXACT(opaque_struct)
{
    return linked_scale_by(linked_scale(n), x);
}

static double plus_one(double value)
{
    return value + 1;
}

EXACT(callback_into_this_file)
{
    return linked_apply(plus_one, x);
}

double defined_weakly(double value);

__attribute__((weak)) double defined_weakly(double value)
{
    return -value;
}

EXACT(strong_definition_beats_a_weak_one)
{
    return defined_weakly(x);
}

EXACT(long_double_constants_in_a_table)
{
    static const double halves[] = {0.1L, -1.0L / 3};
    const float local[] = {[1] = 3.14159265358979323846L};
    return halves[n & 1] + local[x > 0];
}

EXACT(addresses_cast_in_a_table)
{
    static const double values[] = {1, 2, 3};
    static const void *const untyped[] = {values, (const char *)values + 8, &values[1] + 1};
    static const union {
        long number;
        const void *self;
    } ring = {.self = &ring};
    static _Thread_local int unchanged = 4;
    return *(const double *)untyped[abs(n) % 3] + (ring.self == &ring) + unchanged;
}

/* Vectors pick from these with shuffles, a word at a time. Some end within a word. */
EXACT(short_tables_of_narrow_numbers)
{
    static const signed char tiny[3] = {-7, 100, -128};
    static const unsigned char odd[37] = {255, 1, 2, [20] = 200, [35] = 9, 131};
    static const short rows[3][7] = {{-32768, 5}, {[6] = -3}, {1, 2, 3, 4, 5, 6, 32767}};
    static const unsigned short wide[101] = {65535, [50] = 40000, [99] = 7, 50000};
    static const _Bool flags[5] = {1, 0, 0, 1, 1};
    int k = abs((int)x);
    double sum = tiny[k % 3] + odd[abs(n) % 37] * 1e3 + flags[k % 5] * 0.5;

    for (int row = 0; row < 3; row++)
        sum += rows[row][k % 7] * 1e-3 + rows[k % 3][row];
    return n > 40 ? sum : sum + wide[n + 50] + wide[k];
}
