/* Fails each host allocation and each device call of some calls, one after another. */
#include "mock.h"

enum { ROWS = 30, COLUMNS = 40, COUNT = ROWS * COLUMNS };

static const uf_options gpu = {.target = UF_CUDA, .threads = 1};

static uf_array x, on_device, mask, long_line;

static uf_status call(const uf_ufunc *ufunc, uf_array a, uf_array b, uf_array *out,
                      uf_options options)
{
    uf_array *operands[] = {&a, ufunc->nin == 2 ? &b : out, out};
    return uf_call(mocked(ufunc), operands, ufunc->nin + 1, &options, &err);
}

static uf_status in_one_chunk(uf_array *out)
{
    return call(&mix_ufunc_info, uf_pick(x, 0, 1), uf_int(2), out, gpu);
}

static uf_status in_chunks_with_a_broadcast_row(uf_array *out)
{
    return call(&mix_ufunc_info, x, uf_pick(x, 0, 1), out, gpu);
}

static uf_status on_two_threads(uf_array *out)
{
    return call(&mix_ufunc_info, x, x, out, (uf_options){.target = UF_CUDA, .threads = 2});
}

static uf_status on_device_arrays(uf_array *out)
{
    return call(&mix_ufunc_info, on_device, uf_int(1), out, gpu);
}

static uf_status with_a_status(uf_array *out)
{
    return call(&checked_half_ufunc_info, x, x, out, gpu);
}

static uf_status a_gufunc_in_batches(uf_array *out)
{
    return call(&reverse_ufunc_info, x, x, out, gpu);
}

static uf_status a_gufunc_on_the_host(uf_array *out)
{
    return call(&reverse_ufunc_info, long_line, x, out, here);
}

static uf_status a_masked_sum(uf_array *out)
{
    uf_options options = gpu;

    options.where = &mask;
    return uf_reduce(mocked(&plus_ufunc_info), &x, NULL, out, &options, &err);
}

static uf_status a_long_left_fold(uf_array *out)
{
    return uf_reduce(mocked(&mix_ufunc_info), &long_line, NULL, out, &gpu, &err);
}

static uf_status a_mapped_sum(uf_array *out)
{
    uf_ufunc map = *mocked(&mix_ufunc_info);
    uf_options options = gpu;

    options.where = &mask;
    return uf_map_reduce(mocked(&plus_ufunc_info), &map, (uf_array *[]){&x, &on_device}, 2,
                         &UF_AXES(0), out, &options, &err);
}

static uf_status a_mapped_left_fold(uf_array *out)
{
    uf_ufunc mix = *mocked(&mix_ufunc_info);
    return uf_map_reduce(&mix, &mix, (uf_array *[]){&long_line, &long_line}, 2, NULL, out, &gpu,
                         &err);
}

static uf_status a_mapped_sum_on_the_host(uf_array *out)
{
    uf_array rows = uf_broadcast_to(long_line, 2, SHAPE(9, 9000));
    return uf_map_reduce(&plus_ufunc_info, &mix_ufunc_info, (uf_array *[]){&rows, &rows}, 2, NULL,
                         out, &here, &err);
}

static uf_status running_totals(uf_array *out)
{
    return uf_accumulate(mocked(&plus_ufunc_info), &x, 0, out, &gpu, &err);
}

static uf_status segments(uf_array *out)
{
    uf_array starts = uf_slice(uf_pick(x, 0, 0), 0, 0, 9, 3);
    return uf_reduceat(mocked(&plus_ufunc_info), &x, &starts, 1, out, &gpu, &err);
}

/* For a scenario of several steps, of which an earlier one made the output. */
static uf_status kept_unless(uf_status status, uf_array *out)
{
    if (status != UF_OK)
        uf_free(out);
    return status;
}

static uf_status updates(uf_array *out)
{
    uf_array indices = uf_slice(uf_pick(x, 0, 0), 0, 0, 5, 1), one = uf_int(1);
    uf_status status = uf_to_host(out, &x, NULL, &err);

    return status ? status
                  : kept_unless(uf_at(mocked(&mix_ufunc_info), out, &indices, 1, &one, &gpu, &err),
                                out);
}

static uf_status with_overlap(uf_array *out)
{
    uf_status status = uf_to_host(out, &x, NULL, &err);

    return status ? status
                  : kept_unless(
                        call(&mix_ufunc_info, uf_slice(*out, 0, UF_OPEN, UF_OPEN, -1), x, out, gpu),
                        out);
}

static uf_status a_strided_upload(uf_array *out)
{
    uf_array turned = uf_transpose(x, NULL);
    return uf_to_device(out, &turned, &gpu, &err);
}

static uf_status a_download(uf_array *out)
{
    return uf_to_host(out, &on_device, NULL, &err);
}

static uf_status a_staged_round_trip(uf_array *out)
{
    static int64_t many[1 << 17];
    uf_array host = uf_view(many, UF_INT64, 1, SHAPE(LENGTH(many))), copy = {0};
    uf_status status = uf_set_memory_limit(0, &gpu, &err);

    many[LENGTH(many) - 1] = 1;
    status = status ? status : uf_to_device(&copy, &host, &gpu, &err);
    status = status ? status : uf_to_host(out, &copy, &gpu, &err);
    uf_status freed = uf_free_async(&copy, NULL, status ? NULL : &err);
    uf_free(&copy);
    return kept_unless(status ? status : freed, out);
}

static uf_status pinned_memory(uf_array *out)
{
    uf_status status = uf_empty_pinned(out, UF_INT64, 0, NULL, &gpu, &err);

    if (status == UF_OK)
        *values(out) = 1;
    return status;
}

static uf_status (*const scenarios[])(uf_array *out) = {in_one_chunk,
                                                        in_chunks_with_a_broadcast_row,
                                                        on_two_threads,
                                                        on_device_arrays,
                                                        with_a_status,
                                                        a_gufunc_in_batches,
                                                        a_masked_sum,
                                                        a_gufunc_on_the_host,
                                                        a_long_left_fold,
                                                        running_totals,
                                                        segments,
                                                        updates,
                                                        with_overlap,
                                                        a_strided_upload,
                                                        a_download,
                                                        pinned_memory,
                                                        a_staged_round_trip,
                                                        a_mapped_sum,
                                                        a_mapped_left_fold,
                                                        a_mapped_sum_on_the_host};

static void set_up(void)
{
    static uint8_t flags[COLUMNS] = {1, 0, 1, 1};

    install_mock();
    x = counting(2, SHAPE(ROWS, COLUMNS));
    long_line = counting(1, SHAPE(9000));
    mask = uf_view(flags, UF_BOOL, 1, SHAPE(COLUMNS));
    assert_ok(uf_to_device(&on_device, &x, &gpu, &err));
    assert_ok(uf_set_memory_limit(TIGHT << 1, &gpu, &err));
}

static void tear_down(void)
{
    uf_free(&x);
    uf_free(&long_line);
    uf_free(&on_device);
}

static uf_array result_of(int scenario)
{
    uf_array out = {0}, result;

    assert_ok(scenarios[scenario](&out));
    assert_ok(uf_to_host(&result, &out, NULL, &err));
    uf_free(&out);
    return result;
}

static void assert_counts_up(const uf_array *array)
{
    uf_array now, fresh = counting(array->ndim, array->shape);

    assert_ok(uf_to_host(&now, array, NULL, &err));
    ck_assert(same_values(&now, &fresh));
    uf_free(&now);
    uf_free(&fresh);
}

/* Says whether the call got as far as the nth step. Check allocates, so it is kept out of that. */
static bool survives_fault(int scenario, int64_t nth)
{
    uf_array out = {0};
    uf_memory_usage usage;

    assert_ok(uf_release_memory(&gpu, &err));
    Counts before = counts_now();
    fail_at(nth);
    uf_status status = scenarios[scenario](&out);
    bool has_failed = stop_failing(), has_output = out.dtype != UF_NO_DTYPE;
    uf_error reported = err;
    int64_t unawaited = counts_now().unawaited;
    uf_free(&out);
    uf_status released = uf_release_memory(&gpu, &err);
    Counts after = counts_now();

    assert_ok(released);
    ck_assert_msg(has_failed == (status != UF_OK), "step %d: status %d", (int)nth, status);
    ck_assert_msg(has_failed != has_output, "step %d left an output", (int)nth);
    ck_assert_msg(after.blocks == before.blocks, "step %d leaks", (int)nth);
    ck_assert_msg(unawaited == 0, "step %d left a transfer running", (int)nth);
    ck_assert_int_eq(reported.status, status);
    if (has_failed)
        assert_contains(reported.message, status == UF_ERR_MEMORY ? "memory" : "an injected fault");
    assert_ok(uf_memory_info(&usage, &gpu, &err));
    ck_assert_uint_eq(usage.used, sizeof(int64_t[COUNT]));
    return has_failed;
}

TEST_TIMES(every_fault_is_reported_and_leaves_no_trace, LENGTH(scenarios))
{
    set_up();
    uf_array expected = result_of(_i);
    int64_t nth = 1;

    for (; survives_fault(_i, nth); nth++) {
        uf_array again = result_of(_i);
        ck_assert_msg(same_values(&again, &expected), "after step %d", (int)nth);
        uf_free(&again);
        assert_counts_up(&x);
        assert_counts_up(&on_device);
        assert_counts_up(&long_line);
    }
    ck_assert_int_gt(nth, 2);
    uf_free(&expected);
    tear_down();
}

TEST(each_byte_travels_once_and_buffers_are_reused)
{
    uf_array out = {0}, wide = {0};

    set_up();
    assert_ok(in_chunks_with_a_broadcast_row(&out));
    Counts before = counts_now();
    assert_ok(in_chunks_with_a_broadcast_row(&out));
    ck_assert_int_eq(counts_now().up - before.up, sizeof(int64_t[COUNT + COLUMNS]));
    ck_assert_int_eq(counts_now().down - before.down, sizeof(int64_t[COUNT]));
    ck_assert_int_eq(counts_now().pinned, before.pinned);

    before = counts_now();
    assert_ok(call(&mix_ufunc_info, uf_new_axis(uf_pick(x, 1, 0), 1),
                   uf_broadcast_to(uf_pick(x, 0, 0), 3, SHAPE(20, 1, COLUMNS)), &wide, gpu));
    ck_assert_int_eq(counts_now().up - before.up, sizeof(int64_t[ROWS + COLUMNS]));
    uf_free(&out);
    uf_free(&wide);
    tear_down();
}

TEST(pinned_arrays_are_not_staged)
{
    uf_array pinned;

    set_up();
    assert_ok(uf_empty_pinned(&pinned, UF_INT64, 2, x.shape, &gpu, &err));
    assert_ok(uf_copy(&pinned, &x, NULL, &err));
    Counts before = counts_now();
    assert_ok(call(&mix_ufunc_info, pinned, uf_int(1), &pinned, gpu));
    ck_assert_int_eq(values(&pinned)[COUNT - 1], 3 * (COUNT - 1) + 1);
    ck_assert_int_eq(counts_now().pinned, before.pinned);
    assert_ok(call(&mix_ufunc_info, x, uf_int(1), &pinned, gpu));
    ck_assert_int_gt(counts_now().pinned, before.pinned);
    uf_free(&pinned);
    tear_down();
}

/* The function is so costly that the device is worth a try, however fast this host is. */
TEST(auto_tries_the_device_once_if_it_has_no_code_for_it)
{
    const uf_options automatic = {.target = UF_AUTO, .threads = 1};
    uf_array expected = {0}, out = {0}, rounds = uf_int(20000);

    set_up();
    uf_array seeds = uf_view(x.data, UF_UINT32, 1, SHAPE(COUNT));
    assert_ok(churn_ufunc(&seeds, &rounds, &expected, &here, &err));
    lose_kernels();
    Counts before = counts_now();
    for (int i = 0; i < 6; i++) {
        assert_ok(call(&churn_ufunc_info, seeds, rounds, &out, automatic));
        ck_assert(same_values(&out, &expected));
        uf_free(&out);
    }
    ck_assert_int_gt(counts_now().up, before.up);
    ck_assert_int_le(counts_now().up - before.up, sizeof(uint32_t[COUNT]));
    uf_free(&expected);
    tear_down();
}
