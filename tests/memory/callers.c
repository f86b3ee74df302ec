/* Many threads calling at once. CI runs this under ThreadSanitizer. */
#include "common.h"

#include <pthread.h>

enum { CALLERS = 8, ROUNDS = 6, ROWS = 100, COLUMNS = 120, COUNT = ROWS * COLUMNS };

static uf_array shared;

static bool is_right(const uf_options *options)
{
    uf_array mixed = {0}, total = {0}, dots = {0}, half = {0}, copy = {0}, back = {0};
    uf_array row = uf_pick(shared, 0, 0), *all[] = {&mixed, &total, &dots, &half, &copy, &back};

    bool right = mix_ufunc(&shared, &row, &mixed, options, &err) == UF_OK &&
                 values(&mixed)[COUNT - 1] == 3 * (COUNT - 1) + COLUMNS - 1 &&
                 uf_reduce(&plus_ufunc_info, &shared, NULL, &total, options, &err) == UF_OK &&
                 *values(&total) == COUNT * (COUNT - 1) / 2 &&
                 dot_ufunc(&shared, &row, &dots, options, &err) == UF_OK &&
                 *values(&dots) == (COLUMNS - 1) * COLUMNS * (2 * COLUMNS - 1) / 6 &&
                 checked_half_ufunc(&shared, &half, options, &err) == UF_OK &&
                 values(&half)[COUNT - 1] == (COUNT - 1) / 2 &&
                 uf_to_device(&copy, &row, &there, &err) == UF_OK &&
                 uf_to_host(&back, &copy, NULL, &err) == UF_OK && same_values(&back, &row) &&
                 uf_release_memory(&there, &err) == UF_OK;
    for (int i = 0; i < LENGTH(all); i++)
        uf_free(all[i]);
    return right;
}

static void *call_every_target(void *outcome)
{
    const uf_target targets[] = {there.target, UF_AUTO, UF_PARALLEL};

    for (int round = 0; round < ROUNDS; round++) {
        if (!is_right(&(uf_options){.target = targets[round % LENGTH(targets)], .threads = 2})) {
            *(uf_error *)outcome = err;
            return outcome;
        }
    }
    return NULL;
}

TEST(eight_threads_call_at_once)
{
    static uf_error outcomes[CALLERS];
    pthread_t threads[CALLERS];

    shared = counting(2, SHAPE(ROWS, COLUMNS));
    assert_ok(uf_set_memory_limit(2 << 20, &there, &err));
    for (int i = 0; i < CALLERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, call_every_target, &outcomes[i]), 0);
    for (int i = 0; i < CALLERS; i++) {
        void *failed;
        ck_assert_int_eq(pthread_join(threads[i], &failed), 0);
        ck_assert_msg(!failed, "thread %d went wrong: %s", i, outcomes[i].message);
    }
    uf_free(&shared);
}
