/* Gufuncs, on blocks that are empty, tiny, a little over the lanes, and enough for a large team. */
#include "random/run.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 2 }; /* the loop shape */

typedef enum Layout { CONTIGUOUS, STRIDED, INPUTS_BROADCAST } Layout;

static const char *const LAYOUT_NAMES[] = {"contiguous", "strided", "with the inputs broadcast"};

/* counters.c has room for sizes up to 80. */
static const struct Shape {
    int m, n;
    Layout layout;
} SHAPES[] = {
    {0, 5, CONTIGUOUS},  {37, 0, CONTIGUOUS},       {1, 1, CONTIGUOUS},   {3, 3, CONTIGUOUS},
    {4, 4, STRIDED},     {2, 32, INPUTS_BROADCAST}, {6, 45, STRIDED},     {37, 9, CONTIGUOUS},
    {70, 5, CONTIGUOUS}, {13, 7, INPUTS_BROADCAST}, {17, 77, CONTIGUOUS},
};

enum { A, X, K, WHICH, Z, W, Y, RESULT, OPERANDS };

static const struct Role {
    const char *name;
    int64_t size;
    uf_dtype dtype;
    bool has_m, has_n;
} ROLES[OPERANDS] = {
    {"a", 4, UF_FLOAT32, true, true}, {"x", 4, UF_INT32, false, true},
    {"k", 4, UF_INT32, false, false}, {"which", 4, UF_INT32, false, false},
    {"z", 8, UF_FLOAT64, true, true}, {"w", 8, UF_INT64, true, false},
    {"y", 4, UF_UINT32, false, true}, {"result", 8, UF_FLOAT64, false, false},
};

/* An operand twice: dense for the C function, and laid out for the ufunc. */
typedef struct Operand {
    struct Role role;
    int64_t length; /* of a block */
    int64_t step;   /* in elements */
    char *dense, *laid_out;
    uf_array array;
} Operand;

static double number_at(uf_dtype dtype, const void *at)
{
    switch (dtype) {
    case UF_FLOAT64:
        return *(const double *)at;
    case UF_INT64:
        return (double)*(const int64_t *)at;
    default:
        return *(const uint32_t *)at;
    }
}

static void store_any(Random *random, uf_dtype dtype, void *at)
{
    int number = random_below(random, 801) - 400;

    if (dtype == UF_FLOAT32)
        *(float *)at = (float)number / 4;
    else if (dtype == UF_FLOAT64)
        *(double *)at = number / 8.0;
    else if (dtype == UF_INT64)
        *(int64_t *)at = number;
    else
        *(int32_t *)at = number;
}

static uf_array view_of(const Trial *trial, const Operand *o, struct Shape shape, bool repeats)
{
    int64_t lengths[3] = {COUNT}, strides[3], stride = o->step * o->role.size;
    int ndim = 1;

    if (o->role.has_m)
        lengths[ndim++] = shape.m;
    if (o->role.has_n)
        lengths[ndim++] = shape.n;
    for (int i = ndim - 1; i >= 0; i--) {
        strides[i] = i == 0 && repeats ? 0 : stride;
        stride *= lengths[i];
    }
    return trial->view(o->laid_out, o->role.dtype, ndim, lengths, strides);
}

static Operand new_operand(Trial *trial, int number, struct Shape shape)
{
    Operand o = {.role = ROLES[number], .step = shape.layout == STRIDED ? 2 : 1};
    bool repeats = shape.layout == INPUTS_BROADCAST && number < Z;
    size_t size = (size_t)o.role.size;

    o.length = (int64_t)(o.role.has_m ? shape.m : 1) * (o.role.has_n ? shape.n : 1);
    o.dense = calloc((size_t)(COUNT * o.length + 1), size);
    o.laid_out = calloc((size_t)(COUNT * o.length * o.step + 1), size);
    if (!o.dense || !o.laid_out)
        abort();
    for (int64_t i = 0; i < COUNT * o.length; i++) {
        char *at = o.dense + i * o.role.size;
        if (number == WHICH)
            memcpy(at, &trial->test->which, size);
        else if (repeats && i >= o.length)
            memcpy(at, at - o.length * o.role.size, size);
        else
            store_any(&trial->random, o.role.dtype, at);
        memcpy(o.laid_out + i * o.step * o.role.size, at, size);
    }
    o.array = view_of(trial, &o, shape, repeats);
    return o;
}

/* An output behaves as if zeroed. For the ufunc that calls it one, it keeps its garbage. */
static void zero_output(const Trial *trial, Operand *o)
{
    size_t bytes = (size_t)(COUNT * o->length * o->role.size);

    memset(o->dense, 0, bytes);
    if (trial->target != UF_CPU)
        memset(o->laid_out, 0, bytes * (size_t)o->step);
}

static void call_reference(const Case *test, Operand operands[], struct Shape shape)
{
    for (int i = 0; i < COUNT; i++) {
        void *at[OPERANDS];
        for (int k = 0; k < OPERANDS; k++)
            at[k] = operands[k].dense + i * operands[k].length * operands[k].role.size;
        test->of_blocks(shape.m, shape.n, at[A], at[X], *(int32_t *)at[K], test->which, at[Z],
                        at[W], at[Y], at[RESULT]);
    }
}

static void compare_operand(Trial *trial, const Operand *o, struct Shape shape)
{
    for (int64_t i = 0; i < COUNT * o->length && !trial->failure[0]; i++) {
        const char *found_at = o->laid_out + i * o->step * o->role.size;
        const char *right_at = o->dense + i * o->role.size;
        double found = number_at(o->role.dtype, found_at);
        double right = number_at(o->role.dtype, right_at);
        if (memcmp(found_at, right_at, (size_t)o->role.size) != 0 &&
            !(isnan(found) && isnan(right)))
            snprintf(trial->failure, sizeof trial->failure,
                     "%s, m = %d, n = %d, element %lld of %s is %.17g, but %.17g in C",
                     LAYOUT_NAMES[shape.layout], shape.m, shape.n, (long long)i, o->role.name,
                     found, right);
    }
}

static void compare_in(Trial *trial, struct Shape shape)
{
    Operand operands[OPERANDS];
    uf_array arrays[OPERANDS];

    for (int k = 0; k < OPERANDS; k++) {
        operands[k] = new_operand(trial, k, shape);
        arrays[k] = operands[k].array;
    }
    if (trial->test->y_is_output)
        zero_output(trial, &operands[Y]);
    call_reference(trial->test, operands, shape);
    if (call_ufunc(trial, arrays, OPERANDS, WHICH))
        for (int k = Z; k < OPERANDS; k++)
            compare_operand(trial, &operands[k], shape);
    for (int k = 0; k < OPERANDS; k++) {
        free(operands[k].dense);
        free(operands[k].laid_out);
    }
}

void compare_blocks(Trial *trial)
{
    for (int i = 0; i < LENGTH(SHAPES) && !trial->failure[0]; i++)
        compare_in(trial, SHAPES[i]);
}
