/* Usage: run REFERENCE.so UFUNCS.so WHERE...
 *
 * Holds each random ufunc to the plain C function, on each of sse2, avx2, avx512, cudasim and cuda
 * that is named. It goes on after a wrong value, a crash or a hang, with a line for each, and ends
 * with a line that starts with the number of functions that passed everywhere. */
#include "random/run.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_CASES = 4096,
    PATIENCE = 120, /* seconds for one function */
    NO_SUCH_ISA = 77,
};

/* Shared with the processes that make the calls. */
typedef struct Progress {
    int next;
    bool has_failed[MOST_CASES];
} Progress;

typedef struct Run {
    const char *library;
    const Case *cases;
    int count;
    Progress *progress;
} Run;

bool call_ufunc(Trial *trial, uf_array operands[], int count, int which_at)
{
    uf_array *passed[UF_MAX_OPERANDS];
    int passed_count = 0;
    uf_error err;

    for (int i = 0; i < count; i++)
        if (i != which_at || trial->target != UF_CPU)
            passed[passed_count++] = &operands[i];
    uf_options options = {.target = trial->threads ? UF_PARALLEL : trial->target,
                          .threads = trial->threads};
    if (trial->call(trial->ufunc, passed, passed_count, &options, &err) == UF_OK)
        return true;
    snprintf(trial->failure, sizeof trial->failure, "%.300s", err.message);
    return false;
}

static void *needed(void *found)
{
    if (!found) {
        fprintf(stderr, "%s\n", dlerror());
        exit(2);
    }
    return found;
}

static void fail_next(const Run *run, const char *where, const char *why)
{
    printf("FAILED %s on %s: %s\n", run->cases[run->progress->next].name, where, why);
    fflush(stdout);
    run->progress->has_failed[run->progress->next] = true;
}

static uf_target target_of(const char *where)
{
    if (strcmp(where, "cuda") == 0)
        return UF_CUDA;
    return strcmp(where, "cudasim") == 0 ? UF_CUDASIM : UF_CPU;
}

/* In a process of its own, which returns this exit status. */
static int try_the_rest(const Run *run, const char *where)
{
    setenv("UF_ISA", where, 1);
    void *library = needed(dlopen(run->library, RTLD_NOW));
    __typeof__(uf_cpu_isa) *cpu_isa = needed(dlsym(library, "uf_cpu_isa"));
    Trial trial = {.target = target_of(where),
                   .call = needed(dlsym(library, "uf_call")),
                   .view = needed(dlsym(library, "uf_strided_view"))};

    /* sse2 stands for the base instruction set of any processor. */
    if (trial.target == UF_CPU && strcmp(where, "sse2") != 0 && strcmp(where, cpu_isa()) != 0)
        return NO_SUCH_ISA;
    for (; run->progress->next < run->count; run->progress->next++) {
        char symbol[100];
        trial.test = &run->cases[run->progress->next];
        if (trial.test->is_for_host && trial.target != UF_CPU)
            continue;
        snprintf(symbol, sizeof symbol, "%s_ufunc_info",
                 trial.target == UF_CPU ? trial.test->name : trial.test->group_name);
        trial.ufunc = needed(dlsym(library, symbol));
        trial.random = (Random){0};
        for (const char *letter = trial.test->name; *letter; letter++)
            trial.random.state = trial.random.state * 131 + (uint64_t)*letter;
        trial.failure[0] = '\0';
        alarm(PATIENCE);
        (trial.test->of_blocks ? compare_blocks : compare_elements)(&trial);
        if (trial.failure[0])
            fail_next(run, where, trial.failure);
    }
    return 0;
}

/* False if the processor lacks that instruction set. SIGILL is the reference's trap for undefined
 * behaviour, which would be the generator's fault. */
static bool try_all(const Run *run, const char *where)
{
    for (run->progress->next = 0; run->progress->next < run->count; run->progress->next++) {
        int status = 0;
        pid_t child = fork();
        if (child == 0)
            exit(try_the_rest(run, where));
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            perror("cannot run the functions");
            exit(2);
        }
        if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SUCH_ISA)
            return false;
        if (status == 0)
            break;
        /* A sanitizer may find fault once all have run. */
        if (run->progress->next == run->count)
            run->progress->next--;
        fail_next(run, where, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see above");
    }
    return true;
}

int main(int argc, char *argv[])
{
    if (argc < 4) {
        fputs("usage: run REFERENCE.so UFUNCS.so WHERE...\n", stderr);
        return 2;
    }
    Run run = {.library = argv[2],
               .cases = needed(dlsym(needed(dlopen(argv[1], RTLD_NOW)), "random_cases")),
               .progress = mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    while (run.cases[run.count].name)
        run.count++;
    if (run.progress == MAP_FAILED || run.count == 0 || run.count > MOST_CASES) {
        fprintf(stderr, "cannot run %d functions\n", run.count);
        return 2;
    }

    for (int i = 3; i < argc; i++)
        if (!try_all(&run, argv[i]))
            skip(argv[i], "this processor lacks it");
    int passed = 0;
    for (int i = 0; i < run.count; i++)
        passed += !run.progress->has_failed[i];
    printf("%d of %d random functions passed in %s\n", passed, run.count, argv[2]);
    return passed < run.count;
}
