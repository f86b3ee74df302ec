/* Names and declarations that C++ or CUDA would take for something else. */
#include "cases.h"

#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#pragma GCC diagnostic ignored "-Wincompatible-library-redeclaration"

EXACT(keywords_as_variables)
{
    double class = x, new = n, this = 2, template = 3, and = 4, bool = 5, true = 6, try = 7;
    return class * new + this - template * and +bool / true + try;
}

struct operator
{
    double private, public;
};

static double delete (struct operator namespace)
{
    return namespace.private - namespace.public;
}

EXACT(keywords_as_fields_and_labels)
{
    if (n < 0)
        goto catch;
    x = delete ((struct operator){x, n});
    catch : return x;
}

static double max(double a, double b)
{
    return a + b;
}

static double rsqrt(double a)
{
    return a + 1;
}

static double norm(double a)
{
    return a * 3;
}

static double y0(double a)
{
    return a - 5;
}

EXACT(functions_named_like_cudas)
{
    return max(x, n) + rsqrt(x) + norm(x) + y0(x);
}

typedef struct {
    double x, y;
} float3, dim3;

EXACT(types_and_variables_named_like_cudas)
{
    float3 threadIdx = {x, n};
    dim3 blockIdx = threadIdx;
    int warpSize = 3, l = 4, isa = 5, result = 6;
    for (int i = 0; i < (n & 7); i++)
        l += isa + result++;
    return threadIdx.x + blockIdx.y * warpSize + l;
}

EXACT(variables_named_like_macros)
{
    double NAN = x, M_PI = n, EOF = 1, I = 2, errno = 3, assert = 4, uf_mul = 5, alloca = 6,
           L_tmpnam = 7;
    double be16toh = 8, stdin = 9, va_list = 10, isgreater = 11, offsetof_ = 12, P_tmpdir = 13;
    return NAN * M_PI + EOF + I + errno * assert + uf_mul + alloca + L_tmpnam + be16toh + stdin +
           va_list + isgreater + offsetof_ + P_tmpdir;
}

static double größe(double π)
{
    return π * 2;
}

EXACT(names_in_utf8)
{
    struct {
        double ä, ö;
    } Δ = {.ö = x, .ä = n};
    double $cost = größe(Δ.ö);
    if (n > 3)
        goto schluß;
    $cost += Δ.ä;
schluß:
    return $cost;
}

struct value {
    double part;
};
typedef int value;

EXACT(tag_and_typedef_share_a_name)
{
    struct value record = {x};
    value whole = n;
    return record.part + whole;
}

struct outer {
    struct inner {
        enum { SEVEN = 7 } kind;
        double part;
    } held;
};

EXACT(nested_tag_outside_its_parent)
{
    struct inner alone = {SEVEN, x};
    struct outer both = {alone};
    return both.held.part + alone.kind;
}

EXACT(tags_in_nested_scopes)
{
    struct value {
        int a, b;
    } first = {n, 2};
    {
        struct value {
            float c;
        } second = {(float)x};
        return first.a + first.b + second.c + (double)sizeof(struct value);
    }
}

EXACT(loop_variable_redeclared)
{
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        int i = n;
        sum += i;
    }
    return sum;
}

static const double shadowed = 11;

EXACT(shadowing)
{
    double sum = shadowed, shadowed = x, x_2 = 3;
    {
        double x = shadowed + x_2;
        extern const double far_constant;
        sum += x * far_constant;
    }
    return sum + x;
}

const double far_constant = 0.25;

static double scaled(double *restrict to, const double from[static restrict 2], register int by)
{
    register double product = from[1] * by;
    auto double kept = from[0];
    return (*to = product) + kept;
}

EXACT(restrict_register_and_static_bound)
{
    double from[] = {x, 3}, to;
    return scaled(&to, from, n);
}

EXACT(uninitialised_const)
{
    const double unset;
    static const int zero;
    struct {
        const int fixed;
        double free;
    } record = {n, x}, copy = record;
    return (double)sizeof unset + zero + copy.fixed + copy.free;
}

/* clang-format off */
static double old_style(a, b, c) float a; char b; double *c; { return a * b + *c; }
/* clang-format on */

static double no_prototype();

EXACT(old_style_definition)
{
    return old_style(x, n * 9, &x) + no_prototype(x, n);
}

static double no_prototype(double a, int b)
{
    return a - b;
}

EXACT(function_name)
{
    return __func__[(n & 7) + 2] + (double)sizeof __func__;
}

EXACT(static_assertion_and_alignment)
{
    _Static_assert(sizeof(int) == 4, "int");
    _Alignas(32) char bytes[3] = {1, 2, (char)n};
    return (double)((uintptr_t)bytes % 32) + bytes[2] + _Alignof(double);
}

/* clang-format off */
EXACT(digraphs_and_line_splices)
<%
    double values<:2:> = <% <:1:> = x, <:0:> = n %>;
    for (int i = 0; i < 2; i++) values<:i:> +\
= 1;
    return values<:n & 1:> /* between */ - /* tokens */ -x;
%>
    /* clang-format on */
