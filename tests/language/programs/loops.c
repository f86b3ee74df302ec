/* Loops and branches that differ from element to element, which SIMD lanes run under masks. */
#include "cases.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

EXACT(escape_time)
{
    double re = 0, im = 0;
    int turns = 0;
    while (turns < 60 && re * re + im * im < 4) {
        double next = re * re - im * im + x / 50;
        im = 2 * re * im + n / 50.0;
        re = next;
        turns++;
    }
    return turns + re;
}

EXACT(return_from_nested_loops)
{
    for (int i = 1; i < 9; i++)
        for (int j = 0; j < i; j++) {
            if (j == n)
                continue;
            if (i * j > x)
                return i * 10 + j;
            if (j > n + 20)
                break;
        }
    return -x;
}

EXACT(continue_in_a_do_loop)
{
    do {
        if (n % 3 == 0)
            continue;
        x = x / 2 + n;
    } while (--n > 0);
    return x;
}

EXACT(effects_in_conditions)
{
    int steps = 0;
    while (n-- > 0 && (x -= 3) > 0)
        if (steps++ & 1 || ++x > 50)
            steps += 2;
    return x + n * 1000 + steps * 1e6;
}

EXACT(idle_lanes_do_not_divide)
{
    int a = abs(n) * 12, b = (int)fabs(x);
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

EXACT(idle_lanes_do_not_load)
{
    static const double table[4] = {1, 2, 4, 8};
    long index = n > 0 && n < 4 ? n : 1L << 40;
    const double *pointer = n > 10 ? table : NULL;
    for (int i = 0; i < 3; i++) {
        if (index < 4)
            x += table[index];
        if (pointer)
            x += pointer[i];
    }
    return x;
}

EXACT(idle_lanes_do_not_loop)
{
    if (n > 0)
        for (unsigned long k = (unsigned long)n; k != 0; k--)
            x += 0.5;
    return x;
}

static int halvings(double *value, double limit)
{
    int count = 0;
    for (; fabs(*value) > limit; count++)
        *value /= 2;
    return count;
}

EXACT(loop_in_a_helper)
{
    double other = n;
    int count = n < 0 ? halvings(&x, 1) : n > 20 && halvings(&other, 2) > 4;
    count += halvings(n & 1 ? &x : &other, 0.1);
    return count + x + other;
}

static void accumulate(double *sum, const double *term, int count)
{
    while (count-- > 0)
        *sum += *term;
}

EXACT(helper_with_aliased_pointers)
{
    accumulate(&x, &x, n & 7);
    return x;
}

static int countdown(int k)
{
    int sum = 0;
    while (k > 0)
        sum += k--;
    return sum;
}

EXACT(helper_changes_its_parameter)
{
    return countdown(n) + countdown(countdown(n & 3)) * 1000.0 + n;
}

EXACT(loop_in_a_loop_condition)
{
    int k = 0;
    for (; countdown(k) < n; k += 1 + countdown(k & 1))
        x += k;
    return x;
}

EXACT(counter_outlives_its_loop)
{
    int i;
    for (i = 0; i < 10; i++)
        if (i * i > n)
            break;
    for (int k = 0; k < 10; k++)
        if (k == n)
            k += 3;
        else
            x += k;
    return i + x;
}

EXACT(real_and_wrapping_counters)
{
    for (float t = 0; t < x / 20; t += 0.3f)
        n += (int)(t * 10);
    for (unsigned char k = 250; k != (n & 3); k++)
        x += k;
    return x + n;
}

EXACT(struct_updated_under_a_mask)
{
    struct {
        double sum;
        unsigned count : 3;
        bool odd;
        short last[2];
    } state = {x, 0, false, {0, 0}}, best = state;
    for (int i = 0; i < n; i++) {
        state.sum += i;
        state.count++;
        state.odd ^= 1;
        state.last[0] = (short)i;
        if (state.count == 5)
            best = state;
    }
    return best.sum + state.count + state.odd + best.last[0];
}

EXACT(local_array_beside_a_loop)
{
    double values[5] = {x, n, 3, -x, 1};
    for (int i = 1; i < 5; i++)
        for (int j = i; j > 0 && values[j] < values[j - 1]; j--) {
            double kept = values[j];
            values[j] = values[j - 1];
            values[j - 1] = kept;
        }
    while (n-- > 0)
        x = x / 2 + 1;
    return values[1] + x;
}

EXACT(horner_over_a_table)
{
    const double terms[] = {0.5, -1.25, 3, 0.1};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const double weight = i + 1;
        sum = sum * x + terms[i] * weight;
    }
    return sum;
}

EXACT(chained_assignment_under_a_mask)
{
    int a = 1, b = 2;
    char c = 3;
    for (int i = 0; i < n; i++)
        a += b = c += (char)(i & 1);
    return a + 1000.0 * b + 1e6 * c;
}

NEAR(math_under_a_mask)
{
    double sum = x > 0 ? log(x) : n > 0 && exp(x / 50) > 0.5;
    for (int i = 0; i < n % 4; i++)
        sum += i & 1 ? 2 + sin(x) : pow(fabs(x), 0.3);
    return sum + 10;
}

/* In these, what is the same for every lane would overflow just where no lane gets to it. */

EXACT(a_product_that_no_lane_reaches)
{
    double sum = x;
    for (int k = 0; k < 40; k++) {
        if (k < n % 20) {
            int large = k * 100000000;
            sum += large;
        }
    }
    return sum;
}

EXACT(a_condition_that_no_lane_reaches)
{
    double sum = x;
    for (int k = 0; k < 40; k++) {
        if (k > n % 20)
            continue;
        if (k * 100000000 / 7 % 2 || (1 << k) > 1000)
            sum += (int)(k * 1e8);
    }
    return sum;
}

EXACT(a_step_that_no_lane_reaches)
{
    for (int k = 2147483640;; k++) {
        if (k - 2147483640 == (n & 7))
            break;
        x = x / 2 + k;
    }
    for (int k = 1; k > 0; k *= 2) {
        if (k >> 30 || k == n)
            return x + k;
        x += 1;
    }
    return 0;
}

/* Most lanes leave at once, and the few that go on change every kind of variable. */
EXACT(stragglers)
{
    int8_t small = 0;
    bool odd = false;
    float sum = 0;
    for (int k = 3; k < (n % 9 ? 5 : 60 + n); k += 2) {
        odd = !odd;
        if (k % 5 == 0)
            continue;
        small = (int8_t)(small + odd);
        sum += (float)k;
        if (k > x + 120)
            return -k;
        x *= 0.99;
    }
    return x + small + sum + odd;
}

/* A lane that is pointed to cannot move. */
EXACT(straggler_behind_a_pointer)
{
    double other = 0, *chosen = n & 1 ? &x : &other;
    for (int left = n % 9 ? 2 : 40; left > 0; left--) {
        *chosen += 1;
        x += other;
    }
    return x;
}

static void count_and_add(double *count, double *sum, int turns)
{
    for (int k = 0; k < turns; k++) {
        *count += 1;
        *sum += *count / 64;
    }
}

EXACT(straggler_with_two_names)
{
    count_and_add(&x, &x, n % 9 ? 2 : 40);
    return x;
}
