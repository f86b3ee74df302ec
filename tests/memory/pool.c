/* The functions of device.h. */
#include "common.h"

TEST(the_pool_keeps_accounts_and_a_limit)
{
    uf_array a, b = {0};

    assert_ok(uf_set_memory_limit(1000, &there, &err));
    assert_ok(uf_empty(&a, UF_INT64, 1, SHAPE(100), &there, &err));
    assert_fails(uf_empty(&b, UF_INT64, 1, SHAPE(26), &there, &err), UF_ERR_MEMORY,
                 "208 bytes: the limit is 1000, and 800 are in use");
    assert_ok(uf_empty_async(&b, UF_INT64, 1, SHAPE(25), &there, &err));
    assert_ok(uf_free_async(&a, NULL, &err));
    uf_memory_usage usage = usage_now();
    ck_assert_uint_eq(usage.used, 200);
    ck_assert_uint_eq(usage.peak, 1000);
    ck_assert_uint_eq(usage.limit, 1000);
    ck_assert_uint_ge(usage.held, 200);
    ck_assert_uint_le(usage.free, usage.total);
    uf_free(&b);
    assert_ok(uf_release_memory(&there, &err));
    ck_assert_uint_eq(usage_now().held, 0);
    ck_assert_uint_eq(usage_now().peak, 0);
}

TEST(an_array_that_fills_the_limit_can_come_and_go)
{
    uf_array x = counting(1, SHAPE(1 << 18)), back;

    assert_ok(uf_set_memory_limit(8 << 18, &there, &err));
    uf_array copy = uploaded(&x);
    assert_ok(uf_to_host(&back, &copy, NULL, &err));
    ck_assert(same_values(&back, &x));
    uf_free(&x);
    uf_free(&copy);
    uf_free(&back);
}

TEST(a_block_beyond_the_limit_is_an_error)
{
    uf_array x = counting(1, SHAPE(TIGHT)), y = {0};

    assert_ok(uf_set_memory_limit(TIGHT, &there, &err));
    assert_fails(reverse_ufunc(&x, &y, &there, &err), UF_ERR_MEMORY, "the limit is 65536");
    ck_assert_ptr_null(y.data);
    uf_free(&x);
}

TEST(the_host_and_the_device_share_managed_memory)
{
    uf_array x;

    assert_ok(uf_empty_managed(&x, UF_INT64, 1, SHAPE(2), &there, &err));
    ck_assert_int_ne(x.memory, UF_HOST_MEMORY);
    values(&x)[0] = 1;
    values(&x)[1] = 2;
    assert_ok(mix_ufunc(&x, &x, &x, NULL, &err));
    assert_ok(uf_synchronize(&there, &err));
    ck_assert_int_eq(values(&x)[1], 8);
    uf_free(&x);
    assert_fails(uf_empty_pinned(&x, UF_INT64, 1, SHAPE(2), &here, &err), UF_ERR_ARGUMENT,
                 "target must be cuda or cudasim");
}

TEST(a_foreign_pointer_is_located)
{
    uf_array x = counting(1, SHAPE(4)), owner = uploaded(&x), sum = {0}, back;
    uf_array view = uf_view(values(&owner) + 2, UF_INT64, 1, SHAPE(2));

    assert_ok(uf_locate(&view, &there, &err));
    assert_ok(plus_ufunc(&view, &view, &sum, NULL, &err));
    assert_ok(uf_to_host(&back, &sum, NULL, &err));
    ck_assert_int_eq(values(&back)[1], 6);
    view = uf_view(x.data, UF_INT64, 1, SHAPE(2));
    assert_fails(uf_locate(&view, &there, &err), UF_ERR_ARGUMENT, "is not in");
    assert_fails(uf_locate(&x, &there, &err), UF_ERR_ARGUMENT, "not a view");
    uf_free(&x);
    uf_free(&owner);
    uf_free(&sum);
    uf_free(&back);
}

TEST(devices_are_listed)
{
    uf_options beyond = there;
    uf_device_info info;

    assert_ok(uf_device_count(&beyond.device, &there, &err));
    ck_assert_int_ge(beyond.device, 1);
    assert_ok(uf_describe_device(&info, &there, &err));
    ck_assert_str_ne(info.name, "");
    ck_assert_uint_eq(info.memory, usage_now().total);
    assert_fails(uf_describe_device(&info, &beyond, &err), UF_ERR_TARGET, "there is no");
    assert_fails(uf_device_count(NULL, &there, &err), UF_ERR_ARGUMENT, "count is NULL");
}

/* On a GPU the first call is slow enough for the second to overtake it, but for the event. */
TEST(an_event_orders_two_streams)
{
    uf_options first = there, second = there;
    uf_array x = counting(1, SHAPE(1)), expected = {0}, sum = {0}, back;
    uf_array rounds = uf_int(1000000), seed = uf_int(7), zero = uf_int(0), y = uploaded(&x);
    uf_event start = {0}, end = {0};
    double seconds = -1;

    assert_fails(uf_stream_wait(&end, &there, &err), UF_ERR_ARGUMENT, "has not been recorded");
    assert_ok(uf_stream_create(&first, &err));
    assert_ok(uf_stream_create(&second, &err));
    ck_assert_ptr_ne(first.stream, second.stream);
    assert_ok(plus_ufunc(&y, &zero, &sum, &second, &err)); /* loading a kernel may wait */
    assert_ok(uf_synchronize(&second, &err));
    assert_ok(uf_event_record(&start, &first, &err));
    assert_ok(uf_event_record(&end, &first, &err));
    assert_ok(churn_ufunc(&seed, &rounds, &y, &first, &err));
    assert_ok(uf_event_record(&end, &first, &err));
    assert_ok(uf_stream_wait(&end, &second, &err));
    assert_ok(plus_ufunc(&y, &zero, &sum, &second, &err));
    assert_ok(uf_to_host(&back, &sum, &second, &err));
    assert_ok(churn_ufunc(&seed, &rounds, &expected, &here, &err));
    ck_assert_int_eq(*values(&back), *(uint32_t *)expected.data);
    assert_ok(uf_event_synchronize(&end, &err));
    assert_ok(uf_event_elapsed(&seconds, &start, &end, &err));
    ck_assert_double_gt(seconds, 0);

    uf_event_free(&start);
    uf_event_free(&end);
    assert_ok(uf_free_async(&sum, second.stream, &err));
    assert_ok(uf_stream_destroy(&first, &err));
    assert_ok(uf_stream_destroy(&second, &err));
    ck_assert_ptr_null(first.stream);
    uf_free(&x);
    uf_free(&y);
    uf_free(&back);
    uf_free(&expected);
}

TEST(auto_follows_device_operands_and_serves_every_method)
{
    const uf_options automatic = {.target = UF_AUTO};
    uf_array x = counting(1, SHAPE(50000)), y = uploaded(&x), sum = {0}, total = {0};

    assert_ok(uf_target_usable(&plus_ufunc_info, UF_AUTO, &err));
    assert_ok(plus_ufunc(&x, &y, &sum, &automatic, &err));
    ck_assert_int_eq(sum.memory, y.memory);
    for (int i = 0; i < 10; i++) {
        assert_ok(uf_reduce(&plus_ufunc_info, &x, NULL, &total, &automatic, &err));
        ck_assert_int_eq(*values(&total), (int64_t)50000 * 49999 / 2);
        assert_ok(dot_ufunc(&x, &x, &total, &automatic, &err));
        ck_assert_int_eq(*values(&total), (int64_t)49999 * 50000 * 99999 / 6);
    }
    uf_free(&x);
    uf_free(&y);
    uf_free(&sum);
    uf_free(&total);
}

TEST(the_structs_of_device_h_keep_their_sizes)
{
    ck_assert_uint_eq(sizeof(uf_device_info), 384);
    ck_assert_uint_eq(sizeof(uf_memory_usage), 128);
    ck_assert_uint_eq(sizeof(uf_event), 64);
}
