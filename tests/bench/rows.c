#include "rows.h"

#include "workloads.uf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* So that the plain loops can inline them. */
#include "workloads.c" /* NOLINT(bugprone-suspicious-include) */

/* Not constants, since the ufunc does not get them as such. */
static volatile float mean = 0.3f, deviation = 1.7f;

#define UNPACK(work)                                                                    \
    Work *w = work;                                                                     \
    __attribute__((unused)) const float *x = w->inputs[0].data, *y = w->inputs[1].data; \
    __attribute__((unused)) float *out = w->output.data;                                \
    __attribute__((unused)) const int64_t count = w->inputs[0].shape[0], n = w->inputs[0].shape[1]

static void twice_plus_ours(void *work)
{
    Work *w = work;
    must(twice_plus_ufunc(&w->inputs[0], &w->inputs[1], &w->output, &w->options, &err));
}

static void twice_plus_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < count; i++)
        out[i] = twice_plus(x[i], y[i]);
}

static void gaussian_ours(void *work)
{
    Work *w = work;
    uf_array mu = uf_float(mean), sigma = uf_float(deviation);
    must(gaussian_ufunc(&w->inputs[0], &mu, &sigma, &w->output, &w->options, &err));
}

static void gaussian_plain(void *work)
{
    UNPACK(work);
    float mu = mean, sigma = deviation;
    for (int64_t i = 0; i < count; i++)
        out[i] = gaussian(x[i], mu, sigma);
}

static void plus_ours(void *work)
{
    Work *w = work;
    must(plus_ufunc(&w->inputs[0], &w->inputs[1], &w->output, &w->options, &err));
}

static void plus_row_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < n; j++)
            out[i * n + j] = plus(x[i * n + j], y[j]);
}

static void plus_transposed_ours(void *work)
{
    Work *w = work;
    uf_array turned = uf_transpose(w->inputs[1], NULL);
    must(plus_ufunc(&w->inputs[0], &turned, &w->output, &w->options, &err));
}

static void plus_transposed_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            out[i * n + j] = plus(x[i * n + j], y[j * n + i]);
}

static void matmul_ours(void *work)
{
    Work *w = work;
    must(matmul_ufunc(&w->inputs[0], &w->inputs[1], &w->output, &w->options, &err));
}

static void matmul_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < count * n * n; i += n * n)
        matmul((size_t)n, (size_t)n, (size_t)n, (const void *)(x + i), (const void *)(y + i),
               (void *)(out + i));
}

static void softmax_ours(void *work)
{
    Work *w = work;
    must(softmax_ufunc(&w->inputs[0], &w->output, &w->options, &err));
}

static void softmax_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < count; i++)
        softmax((size_t)n, x + i * n, out + i * n);
}

static void column_sums_ours(void *work)
{
    Work *w = work;
    must(uf_reduce(&plus_ufunc_info, &w->inputs[0], &UF_AXES(0), &w->output, &w->options, &err));
}

static void column_sums_plain(void *work)
{
    UNPACK(work);
    memset(out, 0, (size_t)n * sizeof *out);
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < n; j++)
            out[j] = plus(out[j], x[i * n + j]);
}

static void row_sums_ours(void *work)
{
    Work *w = work;
    must(uf_reduce(&plus_ufunc_info, &w->inputs[0], &UF_AXES(1), &w->output, &w->options, &err));
}

static void row_sums_plain(void *work)
{
    UNPACK(work);
    for (int64_t i = 0; i < count; i++) {
        float sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum = plus(sum, x[i * n + j]);
        out[i] = sum;
    }
}

const Row rows[] = {
    {"2x+y", 2, 1, {0}, twice_plus_ours, twice_plus_plain, 0, false},
    {"gaussian", 1, 1, {0}, gaussian_ours, gaussian_plain, 1e-7, false},
    {"square + row", 2, 2, {0}, plus_ours, plus_row_plain, 0, true},
    {"(n,3) + (3,)", 2, 2, {3}, plus_ours, plus_row_plain, 0, true},
    {"a + b.T", 2, 2, {0}, plus_transposed_ours, plus_transposed_plain, 0, false},
    {"3x3 matmul", 2, 3, {3, 3}, matmul_ours, matmul_plain, 0, false},
    {"softmax, rows of 1024", 1, 2, {1024}, softmax_ours, softmax_plain, 1e-7, false},
    {"sum along axis 0", 1, 2, {0}, column_sums_ours, column_sums_plain, 0.02, false},
    {"sum along axis 1", 1, 2, {0}, row_sums_ours, row_sums_plain, 0.02, false},
    {0},
};

Work make_work(const Row *row, int64_t elements)
{
    bool is_square = row->ndim == 2 && row->block[0] == 0;
    int64_t shape[] = {is_square ? (int64_t)sqrt((double)elements) : elements, row->block[0],
                       row->block[1]};
    Work work = {0};

    for (int i = 0; i < 2; i++)
        shape[0] /= row->block[i] > 0 ? row->block[i] : 1;
    shape[1] = is_square ? shape[0] : shape[1];
    for (int k = 0; k < row->inputs; k++)
        work.inputs[k] = k == 1 && row->has_one_row ? random_floats(1, &shape[1])
                                                    : random_floats(row->ndim, shape);
    return work;
}

void check_result(const Row *row, Work *work, const uf_array *result)
{
    const float *got = result->data;

    must(uf_empty(&work->output, UF_FLOAT32, result->ndim, result->shape, NULL, &err));
    row->plain(work);
    const float *wanted = work->output.data;
    for (int64_t i = 0, size = uf_size(result); i < size; i++) {
        if (!(fabs(got[i] - wanted[i]) <= row->tolerance)) {
            fprintf(stderr, "%s: element %lld is %.9g, not %.9g\n", row->name, (long long)i, got[i],
                    wanted[i]);
            exit(1);
        }
    }
}

void free_work(Work *work)
{
    uf_free(&work->inputs[0]);
    uf_free(&work->inputs[1]);
    uf_free(&work->output);
}
