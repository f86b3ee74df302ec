/* Host arrays that travel in many chunks give what the cpu target gives. */
#include "common.h"

#include <math.h>

enum { POOL = 300000, MOST_ELEMENTS = 12000, LONGEST_LINE = 700 };

/* A call whose arrays are all views of one pool, so that they overlap now and then. */
typedef struct Trial {
    Random random;
    int64_t *pool;
    const uint8_t *flags; /* for masks */
    int ndim;
    int64_t shape[4];
    uf_options options;
} Trial;

static uf_array random_view(Trial *t, const void *pool, uf_dtype dtype, int ndim,
                            const int64_t shape[])
{
    uf_array view = uf_view(pool, dtype, ndim, shape);
    int64_t size = (int64_t)uf_dtype_size(dtype), step = size;
    int64_t start = size * (random_below(&t->random, 3) * (POOL / 3) + random_below(&t->random, 2));
    int turn = random_below(&t->random, 3) ? 0 : random_below(&t->random, 4);

    for (int i = 0; i < ndim; i++) {
        int axis = (2 * ndim - 1 - i + turn) % ndim;
        step *= i < 2 && random_below(&t->random, 5) == 0 ? 2 : 1;
        view.strides[axis] = random_below(&t->random, 5) ? step : -step;
        start += view.strides[axis] < 0 ? step * (shape[axis] - 1) : 0;
        step *= shape[axis];
    }
    view.data = (char *)view.data + start;
    return view;
}

static uf_array whole(Trial *t)
{
    return random_view(t, t->pool, UF_INT64, t->ndim, t->shape);
}

/* It may repeat along any of the first `count` axes. */
static uf_array repeating(Trial *t, uf_array view, int count)
{
    for (int axis = 0; axis < count; axis++) {
        int choice = random_below(&t->random, 8);
        view.shape[axis] = choice == 0 ? 1 : view.shape[axis];
        view.strides[axis] = choice == 1 ? 0 : view.strides[axis];
    }
    return view;
}

static uf_array maybe_mask(Trial *t)
{
    return repeating(t, random_view(t, t->flags, UF_BOOL, t->ndim, t->shape), t->ndim);
}

static uf_status try_elementwise(Trial *t)
{
    uf_array a = repeating(t, whole(t), t->ndim), b = repeating(t, whole(t), t->ndim);
    uf_array out = random_below(&t->random, 4) ? whole(t) : (a = whole(t)), mask = maybe_mask(t);

    t->options.where = random_below(&t->random, 3) ? NULL : &mask;
    b.flags = random_below(&t->random, 8) ? 0 : UF_BYTESWAPPED;
    return random_below(&t->random, 4) || b.flags ? mix_ufunc(&a, &b, &out, &t->options, &err)
                                                  : deposit_ufunc(&out, &b, &t->options, &err);
}

static uf_status try_gufunc(Trial *t)
{
    uf_array a = repeating(t, whole(t), t->ndim - 1), b = repeating(t, whole(t), t->ndim - 1);
    uf_array blocks = whole(t), sums = random_view(t, t->pool, UF_INT64, t->ndim - 1, t->shape);

    return random_below(&t->random, 2) ? reverse_ufunc(&a, &blocks, &t->options, &err)
                                       : dot_ufunc(&a, &b, &sums, &t->options, &err);
}

static uf_status reduce_randomly(Trial *t, bool maps)
{
    bool reorders = random_below(&t->random, 3);
    uf_array x = whole(t), mask = maybe_mask(t), initial = uf_int(1000003);
    int first = random_below(&t->random, t->ndim), kept = 0;
    int64_t shape[4];
    uf_axes axes = {0};

    x.strides[0] *= random_below(&t->random, 8) > 0;
    for (int axis = 0; axis < t->ndim; axis++) {
        if (axis == first || (reorders && random_below(&t->random, 2)))
            axes.axis[axes.count++] = axis;
        else
            shape[kept++] = t->shape[axis];
    }
    uf_array out = random_view(t, t->pool, UF_INT64, kept, shape);
    t->options.initial = random_below(&t->random, 2) ? &initial : NULL;
    t->options.where = t->options.initial && random_below(&t->random, 2) ? &mask : NULL;
    const uf_ufunc *fold = reorders ? &plus_ufunc_info : &mix_ufunc_info;
    if (!maps)
        return uf_reduce(fold, &x, &axes, &out, &t->options, &err);
    uf_array y = repeating(t, whole(t), t->ndim);
    return uf_map_reduce(fold, &mix_ufunc_info, (uf_array *[]){&x, &y}, 2, &axes, &out, &t->options,
                         &err);
}

static uf_status try_reduce(Trial *t)
{
    return reduce_randomly(t, false);
}

static uf_status try_map_reduce(Trial *t)
{
    return reduce_randomly(t, true);
}

static uf_status try_lines(Trial *t)
{
    const uf_ufunc *ufunc = random_below(&t->random, 2) ? &plus_ufunc_info : &mix_ufunc_info;
    int axis = random_below(&t->random, t->ndim);
    int64_t starts[] = {0, t->shape[axis] / 2, t->shape[axis] / 3};
    uf_array x = whole(t), indices = uf_view(starts, UF_INT64, 1, SHAPE(3));

    if (random_below(&t->random, 2)) {
        uf_array out = whole(t);
        return uf_accumulate(ufunc, &x, axis, &out, &t->options, &err);
    }
    t->shape[axis] = 3;
    uf_array out = whole(t);
    return uf_reduceat(ufunc, &x, &indices, axis, &out, &t->options, &err);
}

static uf_status try_copy(Trial *t)
{
    uf_array from = repeating(t, whole(t), t->ndim), to = whole(t), between;

    if (t->options.target == UF_CPU)
        return uf_copy(&to, &from, NULL, &err);
    assert_ok(uf_set_memory_limit(TIGHT << 2, &there, &err));
    assert_ok(uf_empty(&between, UF_INT64, t->ndim, t->shape, &there, &err));
    assert_ok(uf_copy(&between, &from, &t->options, &err));
    assert_ok(uf_copy(&to, &between, &t->options, &err));
    uf_free(&between);
    return uf_set_memory_limit(TIGHT, &there, &err);
}

static uf_status (*const kinds[])(Trial *) = {try_elementwise, try_reduce, try_copy,
                                              try_map_reduce,  try_gufunc, try_lines};

/* Gufuncs, accumulate and reduceat need a whole line on the device. */
static void run_trial(int kind, uint64_t seed, const uf_array *pool, const uint8_t flags[],
                      uf_options options)
{
    Trial t = {.random = {seed}, .pool = pool->data, .flags = flags, .options = options};
    int room = MOST_ELEMENTS, longest = kind < 4 ? MOST_ELEMENTS : LONGEST_LINE;

    t.ndim = 1 + random_below(&t.random, 3);
    for (int i = 0, turn = random_below(&t.random, 3); i < t.ndim; i++) {
        int most = room < longest ? room : longest;
        int length = i == t.ndim - 1 ? most - random_below(&t.random, (most + 1) / 2)
                                     : (int)pow(most, random_between(&t.random, 0, 1));
        t.shape[(i + turn) % t.ndim] = length;
        room /= length;
    }
    for (int64_t i = 0; i < POOL; i++)
        t.pool[i] = i * 7 % 1009;
    t.options.threads = options.target == UF_CPU ? 0 : (int)(seed % 4);
    ck_assert_msg(kinds[kind](&t) == UF_OK, "seed %d: %s", (int)seed, err.message);
}

TEST_TIMES(random_calls_under_a_tight_limit_agree_with_the_cpu, LENGTH(kinds))
{
    static uint8_t flags[POOL];
    uf_array expected = counting(1, SHAPE(POOL)), pools[2] = {counting(1, SHAPE(POOL))};

    /* Long gaps leave some chunks with nothing selected. */
    for (int i = 0; i < POOL; i++)
        flags[i] = i % 5000 < 2000 && i % 3 != 0;
    assert_ok(uf_empty_pinned(&pools[1], UF_INT64, 1, SHAPE(POOL), &there, &err));
    assert_ok(uf_set_memory_limit(TIGHT, &there, &err));
    for (uint64_t seed = 0; seed < 120; seed++) {
        const uf_array *pool = &pools[seed % 3 == 0];
        run_trial(_i, seed, &expected, flags, here);
        run_trial(_i, seed, pool, flags, there);
        ck_assert_msg(same_values(pool, &expected), "seed %d", (int)seed);
    }
    uf_free(&expected);
    uf_free(&pools[0]);
    uf_free(&pools[1]);
}

/* Memory order is not C order here, so the first chunk to fail has the later index. */
TEST(the_first_failure_is_first_in_c_order)
{
    uf_array memory = counting(2, SHAPE(300, 200)), x = uf_transpose(memory, NULL), half = {0};
    uf_options options = there;

    values(&memory)[2 * 200 + 150] = -5;
    values(&memory)[290 * 200 + 17] = -7;
    values(&memory)[295 * 200 + 17] = -9;
    options.threads = 3;
    assert_ok(uf_set_memory_limit(TIGHT, &there, &err));
    assert_fails(checked_half_ufunc(&x, &half, &options, &err), UF_ERR_STATUS,
                 "status 7 at index (17,290)");
    uf_free(&memory);
}

TEST(a_refused_call_writes_no_chunk)
{
    uf_array rounds = counting(1, SHAPE(20000)), out = counting(1, SHAPE(20000)), one = uf_int(1);

    values(&rounds)[19999] = (int64_t)1 << 40;
    assert_ok(uf_set_memory_limit(TIGHT, &there, &err));
    assert_fails(churn_ufunc(&one, &rounds, &out, &there, &err), UF_ERR_OVERFLOW, "does not fit");
    values(&rounds)[19999] = 19999;
    ck_assert(same_values(&out, &rounds));
    uf_free(&rounds);
    uf_free(&out);
}

TEST(sliding_windows_are_not_expanded)
{
    uf_array x = counting(1, SHAPE(3000)), windows = uf_windows(x, 0, 500), sums = {0};

    assert_ok(dot_ufunc(&windows, &windows, &sums, &there, &err));
    ck_assert_int_eq(values(&sums)[0], 499 * 500 * 999 / 6);
    ck_assert_int_eq(values(&sums)[1], 500 * 501 * 1001 / 6);
    ck_assert_uint_lt(usage_now().peak, 100000);
    uf_free(&x);
    uf_free(&sums);
}

static float sum_with(const uf_array *x, int threads)
{
    float sum = 0;
    uf_array out = uf_view(&sum, UF_FLOAT32, 0, NULL);
    uf_options options = there;

    options.threads = threads;
    assert_ok(uf_reduce(&plus_ufunc_info, x, NULL, &out, &options, &err));
    return sum;
}

/* Adding up the 1,000 chunks one after another would be out by some 1e-5. */
TEST(a_sum_in_chunks_is_accurate_and_the_same_on_any_threads)
{
    enum { COUNT = 1000000 };
    uf_array x;

    assert_ok(uf_empty(&x, UF_FLOAT32, 1, SHAPE(COUNT), NULL, &err));
    for (int i = 0; i < COUNT; i++)
        ((float *)x.data)[i] = 0.1f;
    assert_ok(uf_set_memory_limit(TIGHT, &there, &err));
    ck_assert_double_eq_tol(sum_with(&x, 1) / (COUNT * (double)0.1f), 1, 1e-6);
    for (int i = 0; i < COUNT; i++)
        ((float *)x.data)[i] = sinf((float)i) * 1e3f;
    ck_assert_float_eq(sum_with(&x, 1), sum_with(&x, 4));
    uf_free(&x);
}

TEST(chunks_of_full_size_meet_device_operands)
{
    uf_array x = counting(2, SHAPE(1500, 1001)), on_device = uploaded(&x), sum = {0}, back;
    uf_array row = uf_pick(x, 0, 3), expected = {0}, total = {0};

    assert_ok(mix_ufunc(&x, &row, &expected, &here, &err));
    assert_ok(mix_ufunc(&x, &row, &sum, &there, &err));
    ck_assert(same_values(&sum, &expected));
    assert_ok(mix_ufunc(&x, &x, &expected, &here, &err));
    assert_ok(mix_ufunc(&on_device, &x, &on_device, NULL, &err));
    assert_ok(uf_to_host(&back, &on_device, NULL, &err));
    ck_assert(same_values(&back, &expected));
    assert_ok(uf_reduce(&plus_ufunc_info, &x, NULL, &total, &there, &err));
    ck_assert_int_eq(*values(&total), uf_size(&x) * (uf_size(&x) - 1) / 2);
    uf_array *all[] = {&x, &on_device, &sum, &back, &expected, &total};
    for (int i = 0; i < LENGTH(all); i++)
        uf_free(all[i]);
}
