/* What a program prints and is told, from its start. Make puts those of programs/ in $PROGRAMS. */
#include "common.h"
#include "support/scratch.h"

#include <dlfcn.h>
#include <stdlib.h>

static const char *run(const char *settings, const char *steps)
{
    return succeed("%s \"$PROGRAMS/user\" %s", settings, steps);
}

TEST(nothing_is_printed_unasked)
{
    ck_assert_str_eq(run("", "cpu call cudasim call auto call push pop"), "");
}

TEST(a_trace_has_a_line_for_each_call)
{
    const char *output = run("UF_TRACE=1", "cpu tiny cudasim call");

    ck_assert_int_eq(occurrences(output, "\n"), 2);
    assert_contains(output, "ufunc: twice_plus loop=float32,float32->float32 target=cpu "
                            "shape=(1,300) layout=contiguous,contiguous,contiguous up=0 down=0 ");
    assert_contains(output, "target=cudasim:0 shape=(1000,300) layout=contiguous,broadcast,"
                            "contiguous up=1201200 down=1200000 time=");
    assert_contains(run("UF_TRACE=1 UF_DEVICE_LIMIT=10", "cudasim call"), "us failed\n");
}

TEST(a_profile_sums_the_calls_of_its_own_process)
{
    const char *output = run("UF_PROFILE=1", "cudasim call call cpu call fork parallel tiny");

    write_text("profile", output);
    ck_assert_str_eq(succeed("awk '/^twice_plus/ { print $2, $3, $6, $7 }' profile | sort"),
                     "cpu 1 0 0\ncudasim 2 2402400 2400000\nparallel 1 0 0\n");
    ck_assert_int_eq(occurrences(output, "total ms"), 2);
}

TEST(the_environment_sets_a_limit)
{
    ck_assert_str_eq(run("UF_DEVICE_LIMIT=64K", "cudasim call"), "");
    assert_contains(run("UF_DEVICE_LIMIT=1k", "cudasim call"), "the limit is 1024,");
    assert_contains(run("UF_DEVICE_LIMIT=64KB", "cudasim call"), "must be a number of bytes");
    assert_contains(run("UF_DEVICE_LIMIT=-1", "cudasim call"), "must be a number of bytes");
    assert_contains(run("UF_DEVICE_LIMIT=99999999999T", "cudasim call"), "must be a number");
}

TEST(auto_keeps_small_jobs_on_the_host)
{
    const char *output = run("UF_TRACE=1", "auto tiny call call call call call driver");

    assert_contains(output, "target=cpu shape=(1,300)");
    ck_assert_int_eq(occurrences(output, "target=cuda"), 0);
    assert_contains(output, "no driver loaded");
}

TEST(a_bad_device_number_is_named)
{
    assert_contains(run("", "cudasim device99 call"), "there is no cudasim device 99");
}

static bool lacks_cuda(const char *test)
{
    if (!has_nvcc())
        skip(test, "there is no nvcc");
    return !has_nvcc();
}

TEST(ranges_surround_calls_and_transfers)
{
    if (!lacks_cuda("NVTX ranges"))
        ck_assert_str_eq(run("NVTX_INJECTION64_PATH=\"$PROGRAMS/profiler.so\"",
                             "cpu push tiny pop cudasim tiny"),
                         "<mine <twice_plus >><twice_plus <upload ><upload ><download >>");
}

TEST(an_old_driver_is_named)
{
    if (!lacks_cuda("an old driver"))
        assert_contains(run("LD_LIBRARY_PATH=\"$PROGRAMS/old\"", "cuda call"),
                        "the driver has CUDA 11.2, and the library needs CUDA ");
}

#ifndef ON_GPU
TEST(a_missing_driver_is_named_and_auto_does_without)
{
    if (dlopen("libcuda.so.1", RTLD_LAZY))
        skip("a missing driver", "this machine has one");
    else if (!lacks_cuda("a missing driver"))
        ck_assert_str_eq(
            run("", "auto costly costly costly cuda call"),
            "error: twice_plus: target cuda is not there: no NVIDIA driver is installed\n");
}
#else
TEST(a_bad_gpu_number_is_named)
{
    assert_contains(run("", "cuda device99 call"), "there is no CUDA device 99: this machine has");
}

TEST(a_forked_child_is_told_and_auto_does_without)
{
    const char *output = run("", "cuda call fork call auto costly costly");

    assert_contains(output, "a process that was forked after CUDA had started");
    ck_assert_int_eq(occurrences(output, "error"), 1);
    ck_assert_str_eq(run("", "fork cuda call"), "");
}

TEST(a_gpu_that_the_library_has_no_code_for_is_named)
{
    const char *output = succeed("\"$PROGRAMS/misbuilt/user\" cuda call auto costly costly");

    assert_contains(output, "the library has no code that this GPU and driver can run");
    ck_assert_int_eq(occurrences(output, "error"), 1);
}

TEST(auto_sends_a_costly_job_to_the_gpu)
{
    assert_contains(run("UF_TRACE=1 OMP_NUM_THREADS=1", "cuda tiny auto costly costly costly"),
                    "->uint32 target=cuda:0");
}
#endif
