/* How `parallel` deals out its work, seen from inside the function and not by time. */
#include "command.h"

static const char *run_with(const char *main_body, int threads)
{
    write_text("main.c", main_body);
    succeed("ufuncc $SANITIZE k.c -o libk.a");
    succeed("$CC $SANITIZE main.c libk.a $(ufuncc --cflags --libs) -ldl -o main");
    return succeed("OMP_NUM_THREADS=%d ./main", threads);
}

static void write_caller(void)
{
    write_source("void visit(long i);\n"
                 "UF_VECTORIZE(targets = (cpu, parallel))\n"
                 "long visited(long i) { visit(i); return i; }");
    write_text("caller.h", "#include \"k.uf.h\"\n#include <stdatomic.h>\n#include <stdio.h>\n"
                           "#include <sys/syscall.h>\n#include <unistd.h>\n"
                           "enum { COUNT = 100000 };\n"
                           "static long numbers[COUNT];\n"
                           "static void run(int64_t count, int threads) {\n"
                           "    for (long i = 0; i < count; i++) numbers[i] = i;\n"
                           "    uf_array x = uf_view(numbers, UF_INT64, 1, &count);\n"
                           "    uf_options options = {.target = UF_PARALLEL, .threads = threads};\n"
                           "    visited_ufunc(&x, &x, &options, NULL);\n"
                           "}\n");
}

/* The first element waits until nearly all the others are done. */
TEST(a_slow_thread_leaves_its_work_to_the_others)
{
    write_caller();
    ck_assert_str_eq(
        run_with("#include \"caller.h\"\n"
                 "static atomic_int done;\n"
                 "void visit(long i) {\n"
                 "    while (i == 0 && done < COUNT / 100 * 99) usleep(100);\n"
                 "    done++;\n"
                 "}\n"
                 "int main(void) { alarm(20); run(COUNT, 2); printf(\"%d\", done); }\n",
                 2),
        "100000");
}

/* With as many elements as threads, each thread has its own. */
TEST(a_small_job_ends_no_thread_of_a_large_one)
{
    write_caller();
    ck_assert_str_eq(run_with("#include \"caller.h\"\n"
                              "static long thread[4];\n"
                              "void visit(long i) { thread[i] = syscall(SYS_gettid); }\n"
                              "int main(void) {\n"
                              "    run(4, 4);\n"
                              "    long last = thread[3];\n"
                              "    run(2, 2);\n"
                              "    run(4, 4);\n"
                              "    printf(\"%d %d\", thread[3] != thread[2], thread[3] == last);\n"
                              "}\n",
                              4),
                     "1 1");
}

/* The runtime asks OpenMP this before each region, and so is slow to start one. A number of threads
 * that is asked for still holds. */
TEST(threads_that_keep_stalling_are_given_a_rest)
{
    write_caller();
    ck_assert_str_eq(
        run_with("#include \"caller.h\"\n#include <dlfcn.h>\n"
                 "int omp_in_parallel(void) { usleep(100000); return 0; }\n"
                 "static int (*team_size)(void);\n"
                 "void visit(long i) { if (i == 0) printf(\"%d\", team_size()); }\n"
                 "int main(void) {\n"
                 "    team_size = dlsym(dlopen(NULL, RTLD_NOW), \"omp_get_num_threads\");\n"
                 "    for (int i = 0; i < 5; i++) run(COUNT, 0);\n"
                 "    run(COUNT, 2);\n"
                 "}\n",
                 2),
        "222112");
}

/* Threads fall asleep in a rest, so the first job after it is slow to start on any machine. */
TEST(one_slow_start_does_not_renew_the_rest)
{
    write_caller();
    ck_assert_str_eq(
        run_with("#include \"caller.h\"\n#include <dlfcn.h>\n"
                 "int omp_in_parallel(void) { usleep(10000); return 0; }\n"
                 "static int (*team_size)(void), size;\n"
                 "void visit(long i) { if (i == 0) size = team_size(); }\n"
                 "int main(void) {\n"
                 "    team_size = dlsym(dlopen(NULL, RTLD_NOW), \"omp_get_num_threads\");\n"
                 "    do run(COUNT, 0); while (size == 2);\n"
                 "    do run(COUNT, 0); while (size == 1);\n"
                 "    run(COUNT, 0);\n"
                 "    printf(\"%d\", size);\n"
                 "}\n",
                 2),
        "2");
}
