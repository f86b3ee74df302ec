/* What needs targets = (cpu). */
#include "cases.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

HOST(counts_its_calls)
{
    static int calls;
    return x * ++calls;
}

static double squares[51];

HOST(fills_a_table_on_first_use)
{
    if (squares[1] == 0)
        for (int i = 0; i <= 50; i++)
            squares[i] = i * i;
    return squares[abs(n)];
}

static double scale;

static void set_scale(double value)
{
    scale = value;
}

__attribute__((constructor)) static void set_up(void)
{
    set_scale(3);
}

HOST(state_from_a_constructor)
{
    return x * scale;
}

double running_total;

HOST(updates_a_global)
{
    return running_total += x;
}

HOST(thread_local_state)
{
    static _Thread_local double last;
    double before = last;
    last = x;
    return before;
}

HOST(allocates)
{
    double *values = calloc(51, sizeof *values);
    if (!values)
        return 0;
    values[abs(n)] = x;
    double result = values[7] + values[abs(n)];
    free(values);
    return result;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

HOST(passes_a_callback)
{
    double values[] = {x, n, 3};
    qsort(values, 3, sizeof *values, ascending);
    return values[1];
}

HOST(formats_and_parses)
{
    char text[40];
    int whole = 0;
    snprintf(text, sizeof text, "%.3f", x);
    sscanf(text, "%d", &whole);
    errno = 0;
    return strtod(text, NULL) + whole + !!isdigit((unsigned char)text[0]) + errno;
}

static double sum_of(const char *kinds, va_list list)
{
    double sum = 0;
    for (; *kinds; kinds++)
        sum = 2 * sum + (*kinds == 'd' ? va_arg(list, double) : va_arg(list, int));
    return sum;
}

static double twice_over(const char *kinds, ...)
{
    va_list list, again;
    va_start(list, kinds);
    va_copy(again, list);
    double sum = sum_of(kinds, list);
    sum += va_arg(again, double);
    va_end(again);
    va_end(list);
    return sum;
}

HOST(variable_arguments)
{
    return twice_over("didi", x, n, (float)x, (char)n);
}

static int length_of(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int length = vsnprintf(NULL, 0, format, list);
    va_end(list);
    return length;
}

HOST(passes_arguments_to_the_library)
{
    return length_of("%d %g %s", n, x, "text");
}

HOST(inline_assembly)
{
    int result = 1;
    __asm__ __volatile__("" ::: "memory");
#ifdef __x86_64__
    __asm__("addl %[more], %0\n\t"
            "addl %2, %0"
            : "+&r"(result)
            : [more] "r"(n * 2), "m"(n)
            : "cc");
#else
    __asm__("" : "=r"(result) : "0"(n));
#endif
    return result;
}

HOST(long_double_arithmetic)
{
    static const long double thirds[] = {1.0L / 3, 0.1L};
    long double wide = x + 1e-18L;
    return (double)((wide - x) * 1e18L + sqrtl(fabsl(wide)) * thirds[n & 1]) + isnan(wide);
}

HOST(wide_string_to_the_library)
{
    return (double)wcslen(n < 0 ? L"four" : L"seven é");
}

static _Noreturn void give_up(jmp_buf recovery, int code)
{
    longjmp(recovery, code);
}

HOST(long_jump)
{
    jmp_buf recovery;
    volatile double progress = x;
    if (setjmp(recovery))
        return progress;
    progress += 1;
    if (n > 0)
        give_up(recovery, n);
    return -progress;
}

HOST(other_builtins)
{
    int product, *room = __builtin_alloca(2 * sizeof n);
    __builtin_prefetch(room++);
    *room = __builtin_mul_overflow(n, 50000000, &product);
    __sync_fetch_and_add(room, 2);
    return *room + __builtin_ffs(n) + product;
}

/* A ufunc for every target shares this with those that look at errno. */
static double cubed_root(double x)
{
    return sqrt(x * x * x);
}

EXACT(shares_a_helper_with_errno)
{
    return cubed_root(x);
}

HOST(errno_after_math)
{
    int seen = 0;

    errno = 0;
    (void)exp(x * 20);
    seen += errno == ERANGE;
    errno = 0;
    seen += 2 * (cubed_root(x) < 0) + 4 * (errno == EDOM);
    errno = 0;
    seen += 8 * (pow(x, -0.5) > 1e9) + 16 * errno;
    errno = 0;
    seen += 4096 * (ldexp(x, 40 * n) > 1e9);
    return seen + 8192 * errno;
}

static volatile double sink;

HOST(flags_after_arithmetic)
{
    feclearexcept(FE_ALL_EXCEPT);
    double quotient = x / n;
    int divided = fetestexcept(FE_DIVBYZERO | FE_INVALID);
    feclearexcept(FE_ALL_EXCEPT);
    double power = exp(x * 20);
    int raised = fetestexcept(FE_OVERFLOW | FE_UNDERFLOW);
    sink = quotient + power;
    return divided + 64 * raised;
}

HOST(quiet_comparisons_raise_no_flag)
{
    double v = n > 0 ? NAN : x;

    feclearexcept(FE_ALL_EXCEPT);
    int truths = isless(v, 1) + 2 * islessequal(0.0f, v) + 4 * isgreater((float)v, -5.0f) +
                 8 * isgreaterequal(v, isless(v, 0.0) * 1.0) + 16 * islessgreater(v, 0.0);
    truths += 32 * isinf(v) + 64 * isfinite((float)v) + 128 * isnormal(v) + 256 * fpclassify(v);
    return truths + 4096 * fetestexcept(FE_INVALID);
}

HOST(rounding_both_ways)
{
    fesetround(FE_UPWARD);
    double high = x / 3 + rint(x);
    fesetround(FE_DOWNWARD);
    double low = x / 3 + rint(x);
    fesetround(FE_TONEAREST);
    return high - low;
}

int cubes[51], *public_cubes;

__attribute__((constructor(102))) static void fill_cubes(void)
{
    for (int i = 0; i <= 50; i++)
        public_cubes[i] = i * i * i;
}

__attribute__((constructor(101))) static void find_cubes(void)
{
    public_cubes = cubes;
}

HOST(constructors_in_their_order)
{
    return public_cubes[abs(n)];
}

double hook_that_nobody_defines(double x) __attribute__((weak));

HOST(optional_function)
{
    return hook_that_nobody_defines ? hook_that_nobody_defines(x) : -x;
}
