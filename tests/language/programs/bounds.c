/* Variable-length arrays, which C++ lacks. */
#include "cases.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wpointer-arith"
#pragma GCC diagnostic ignored "-Wvla-parameter"

static void count_up(int count, double values[count], double from)
{
    for (int i = 0; i < count; i++)
        values[i] = from + i * i;
}

EXACT(bound_of_one_dimension)
{
    double values[5];
    count_up(5, values, x);
    return values[abs(n) % 5];
}

static double weigh(size_t rows, size_t columns, const double a[rows][columns])
{
    double sum = 0;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            sum += a[i][j] * (double)(3 * i + j);
    return sum;
}

EXACT(bounds_of_a_matrix)
{
    const double a[2][3] = {{x, 1, 2}, {n, 4, -x}};
    return weigh(2, 3, a);
}

EXACT(cast_to_rows)
{
    double flat[24];
    int columns = 1 + abs(n) % 4;
    count_up(24, flat, x);
    return weigh(6, (size_t)columns, (const double(*)[columns])flat) +
           ((double(*)[columns + 1]) flat)[2][1];
}

static double corner(int k, int m, double a[][3][k][m][2])
{
    return a[1][2][k - 1][m - 1][1] + *a[0][1][0][1] + (double)sizeof a[0][0] +
           (double)sizeof **a[0];
}

EXACT(constant_and_variable_bounds)
{
    double flat[72];
    count_up(72, flat, x);
    return corner(2 + (n & 1), 2, (void *)flat);
}

static double after_change(int width, double a[][width])
{
    width += 2;
    return a[2][0] + width + (double)sizeof *a;
}

EXACT(bound_changes_later)
{
    double flat[12];
    count_up(12, flat, x);
    return after_change(1 + abs(n) % 4, (void *)flat);
}

static int widen(int *width)
{
    return (*width)++;
}

EXACT(bound_with_side_effect)
{
    double flat[20];
    int width = 1 + abs(n) % 3;
    count_up(20, flat, x);
    double(*first)[widen(&width)] = (void *)flat;
    double(*second)[width + 1] = (void *)flat;
    return first[1][0] * 100 + second[2][1] + width;
}

EXACT(stepping_over_rows)
{
    double flat[40];
    int width = 1 + abs(n) % 4;
    count_up(40, flat, x);
    double(*start)[width] = (void *)flat, (*row)[width] = start;
    double sum = **row++;
    sum += **++row;
    row += 5;
    sum += **row--;
    row -= 2;
    sum += **(1 + row) - **(row - 1) + 2 [row][0] + **&row[1];
    return sum + (double)(row - start) * 1000 + (row > start) + **(n < 0 ? row + 1 : start + 1) +
           (n < 0 ? row : start)[1][0] + ((void)sum, row)[1][0];
}

EXACT(typedef_keeps_its_bound)
{
    double flat[30];
    int width = 1 + abs(n) % 4;
    typedef double row[width];
    width = 9;
    count_up(30, flat, x);
    const row *rows = (void *)flat;
    row(*pairs)[2] = (void *)flat;
    return rows[3][0] + pairs[2][1][0] + (double)(sizeof(row) + sizeof(row[width]));
}

EXACT(size_of_a_variable_type)
{
    int k = 1 + abs(n);
    size_t once = sizeof(short[k++][3]);
    return (double)(once + sizeof(double[k]) * 1000 + sizeof(char *[2][k]) + _Alignof(float[k]));
}

EXACT(size_evaluates_its_operand)
{
    double flat[8];
    int width = 1 + abs(n) % 2, i = 0;
    double(*rows)[width] = (void *)flat;
    size_t size = sizeof rows[i++];
    return (double)size + i;
}

EXACT(type_of_rows)
{
    double flat[20];
    int width = 1 + abs(n) % 4;
    count_up(20, flat, x);
    double(*rows)[width] = (void *)flat;
    __typeof__(rows) second = rows + 1;
    __auto_type third = second + 1;
    double(*both[2])[width] = {second, third};
    return second[1][0] + third[1][0] + both[n & 1][2][0];
}

EXACT(bound_that_is_a_const_variable)
{
    const int size = 3;
    double square[size][size];
    count_up(size * size, &square[0][0], x);
    double(*whole)[size][size] = &square;
    return square[abs(n) % 3][1] + (*whole)[2][1] + (double)sizeof square;
}

static double trace(int size, double a[*][*]);
static double trace(int size, double a[size][size])
{
    return a[0][0] + a[size - 1][size - 1];
}

EXACT(bounds_through_a_function_pointer)
{
    double (*function)(int, double[*][*]) = trace;
    double a[2][2] = {{x, 1}, {2, n}};
    return function(2, a);
}

HOST(local_variable_arrays)
{
    int rows = 1 + abs(n) % 5, columns = 2 + abs(n) % 3;
    double a[rows][columns], copy[rows * columns];
    count_up(rows * columns, a[0], x);
    memcpy(copy, a, sizeof a);
    if (x < 0)
        goto done;
    rows--;
done:
    return a[rows / 2][1] + copy[sizeof copy / sizeof *copy - 1];
}

HOST(variable_array_in_a_loop)
{
    double sum = 0;
    for (int k = 1; k < 2 + abs(n); k++) {
        double values[k];
        count_up(k, values, x);
        sum += values[k / 2] + (double)sizeof values;
    }
    return sum;
}
