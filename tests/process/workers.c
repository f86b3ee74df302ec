/* The threads of parallel, in a fresh process each time. Make puts programs/steps.c in $STEPS. */
#include "support/listed.h"
#include "support/scratch.h"

#include <stdlib.h>

static const char *run(const char *settings, const char *steps)
{
    return succeed("%s \"$STEPS\" %s", settings, steps);
}

TEST(workers_drop_the_mode_that_they_started_in)
{
    ck_assert_str_eq(run("", "flush parallel usual parallel"), "same same ");
    ck_assert_str_eq(run("", "upward parallel usual parallel"), "same same ");
}

TEST(workers_take_the_mode_of_each_call)
{
    ck_assert_str_eq(run("", "parallel flush parallel usual upward parallel"), "same same same ");
}

TEST(so_do_those_of_a_second_caller)
{
    ck_assert_str_eq(run("", "parallel thread flush parallel join thread upward parallel join"),
                     "same same same ");
}

TEST(so_do_those_that_feed_cudasim)
{
    ck_assert_str_eq(run("", "flush cudasim usual cudasim upward cudasim"), "same same same ");
}

TEST(the_programs_own_threads_get_their_mode_back)
{
    ck_assert_str_eq(run("", "region=4 upward parallel usual region=4"), "4 same 4 ");
}

TEST(the_caller_gets_the_workers_exception_flags)
{
    ck_assert_str_eq(run("", "zero"), "flagged ");
}

TEST(a_child_can_open_a_region_of_its_own)
{
    ck_assert_str_eq(run("", "team=4 fork region=3 team=4 join team=4 fork region=2 join"),
                     "4 3 4 4 2 ");
}

/* Sanitizers reserve terabytes, and end the process if they cannot start a thread themselves. */
static bool has_sanitizer(const char *test)
{
    const char *flags = getenv("SANITIZE");

    if (flags && *flags)
        skip(test, "sanitizers cannot run under a limit");
    return flags && *flags;
}

/* Checks that each of the teams that were printed is within these bounds. */
static void assert_teams(const char *output, int count, long least, long most)
{
    char *next = (char *)output;

    for (int i = 0; i < count; i++) {
        long size = strtol(next, &next, 10);
        ck_assert_msg(size >= least && size <= most, "the teams were: %s", output);
    }
}

TEST(a_memory_limit_gives_fewer_threads)
{
    const char *stacks = "OMP_STACKSIZE=40M";

    if (has_sanitizer("a memory limit"))
        return;
    const char *output = run(stacks, "memory=2000 team=64 team=100000 allocate=30");
    assert_teams(output, 2, 2, 50);
    assert_contains(output, "allocated");
    assert_teams(run(stacks, "team=2 memory=2000 thread team=64 join"), 2, 2, 50);
    assert_teams(run(stacks, "memory=4 team=64"), 1, 1, 1);
    assert_teams(run("OMP_NUM_THREADS=100000", "memory=100 team"), 1, 1, 50);
}

TEST(threads_that_another_region_ended_are_not_counted_on)
{
    if (!has_sanitizer("a memory limit"))
        assert_teams(run("OMP_STACKSIZE=64M", "team=8 region=2 sleep=300 memory=20 team=8"), 3, 2,
                     8);
}

TEST(a_limit_on_threads_gives_fewer)
{
    if (has_sanitizer("a limit on threads"))
        return;
    assert_teams(run("", "threads=1 team=8"), 1, 1, 1);
    assert_teams(run("", "threads=40 team=64 team=64"), 2, 1, 40);
}

TEST(stacks_that_are_too_large_or_small_give_one_thread)
{
    if (has_sanitizer("the size of stacks"))
        return;
    ck_assert_str_eq(run("OMP_STACKSIZE=' 2 g'", "memory=1000 team=4"), "1 ");
    ck_assert_str_eq(run("OMP_STACKSIZE=32", "team=4 parallel"), "1 same ");
}

int main(void)
{
    return run_listed("process", add_scratch_case);
}
