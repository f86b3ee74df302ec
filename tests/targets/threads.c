/* Callers on many threads, forked children, and functions with state. */
#include "harness.h"
#include "kernels/elementwise.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 8, CALLS = 40, COUNT = 50000, TEAM = 4 };

static atomic_int wrong, most_threads;

static int threads_now(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    if (!tasks)
        abort();
    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static bool adds_right(uf_target target, double value)
{
    uf_array x = uf_strided_view(&value, UF_FLOAT64, 1, SHAPE(COUNT), SHAPE(0)), sum = {0};
    bool right = !add_ufunc(&x, &x, &sum, &(uf_options){.target = target, .threads = TEAM}, NULL);

    for (int i = 0; right && i < COUNT; i++)
        right = ((double *)sum.data)[i] == 2 * value;
    uf_free(&sum);
    return right;
}

static void in_callers(void *work(void *), void *argument)
{
    pthread_t callers[CALLERS];

    wrong = most_threads = 0;
    for (int i = 0; i < CALLERS; i++)
        ck_assert_int_eq(pthread_create(&callers[i], NULL, work, argument), 0);
    for (int i = 0; i < CALLERS; i++)
        ck_assert_int_eq(pthread_join(callers[i], NULL), 0);
    ck_assert_int_eq(wrong, 0);
}

static void *add_often(void *target)
{
    static atomic_int next;

    for (int i = 0; i < CALLS; i++) {
        wrong += !adds_right(*(uf_target *)target, ++next);
        int now = threads_now();
        if (now > most_threads)
            most_threads = now;
    }
    return NULL;
}

/* Two teams serve all callers. A third may still be exiting after its leader has. */
TEST(concurrent_callers_share_a_bounded_number_of_threads)
{
    int before = threads_now();

    in_callers(add_often, &(uf_target){UF_PARALLEL});
    ck_assert_int_le(most_threads, before + CALLERS + 3 * TEAM);
}

TEST(concurrent_callers_share_a_device)
{
    in_callers(add_often, &(uf_target){(uf_target)DEVICE});
}

TEST(parallel_works_in_a_forked_child)
{
    int status;

    ck_assert(adds_right(UF_PARALLEL, 1));
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        alarm(60);
        _exit(adds_right(UF_PARALLEL, 2) && threads_now() >= TEAM ? 0 : 1);
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert(adds_right(UF_PARALLEL, 3));
}

TEST(state_is_the_programs_own_and_is_visited_in_c_order)
{
    uf_array steps = swapped(VIEW(((int32_t[]){1, 2, 3, 4}), UF_INT32, 2, 2), 0, 1), out = {0};

    next_ticket(100 - tickets_issued());
    assert_ok(next_ticket_ufunc(&steps, &out, NULL, &err));
    assert_values(&out, 101, 104, 106, 110);
    ck_assert_int_eq(tickets_issued(), 110);
    assert_fails(next_ticket_ufunc(&steps, &out, &(uf_options){.target = UF_PARALLEL}, &err),
                 UF_ERR_TARGET, "target parallel was not built; this ufunc has cpu");
    uf_free(&out);
}

static void *take_tickets(void *unused)
{
    uf_array ones = uf_strided_view(&(int32_t){1}, UF_INT32, 1, SHAPE(COUNT), SHAPE(0));

    for (int i = 0; i < CALLS; i++) {
        uf_array out = {0};
        wrong += next_ticket_ufunc(&ones, &out, NULL, NULL) != UF_OK ||
                 ((int32_t *)out.data)[COUNT - 1] - *(int32_t *)out.data != COUNT - 1;
        uf_free(&out);
    }
    return unused;
}

TEST(a_function_with_state_runs_one_call_at_a_time)
{
    int32_t before = tickets_issued();

    in_callers(take_tickets, NULL);
    ck_assert_int_eq(tickets_issued() - before, (int64_t)CALLERS * CALLS * COUNT);
}

static atomic_bool is_inside;

/* The pause is for the main thread to get into its fork. */
static void pause_and_allocate(void)
{
    uf_array memory = {0};

    is_inside = true;
    usleep(200000);
    wrong +=
        uf_empty(&memory, UF_INT32, 0, NULL, &(uf_options){.target = UF_CUDASIM}, NULL) != UF_OK;
    uf_free(&memory);
}

static void *call_back_once(void *unused)
{
    uf_array x = uf_int(1), out = {0};

    wrong += call_back_ufunc(&x, &out, NULL, NULL) != UF_OK;
    is_inside = true;
    uf_free(&out);
    return unused;
}

TEST(a_fork_waits_for_a_function_with_state_that_uses_the_runtime)
{
    pthread_t caller;
    int status;

    wrong = 0;
    callback = pause_and_allocate;
    ck_assert_int_eq(pthread_create(&caller, NULL, call_back_once, NULL), 0);
    while (!is_inside)
        usleep(1000);
    alarm(60);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        alarm(60);
        call_back_once(NULL);
        _exit(wrong);
    }
    alarm(0);
    ck_assert_int_eq(pthread_join(caller, NULL), 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert_int_eq(wrong, 0);
}
