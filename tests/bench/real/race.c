/* Usage: UF_ISA=avx2|avx512 race FOLDER 'ISPC_TARGET...' NAME...
 *
 * Times each function as ufuncc, ISPC and the C compiler built it, in FOLDER/NAME. */
#include "row.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ufunc/abi.h>
#include <ufunc/runtime.h>

enum { COUNT = 16384, ROUNDS = 15, MAX_TARGETS = 6 };
enum { PLAIN, OURS, FIRST_ISPC, MAX_CONTENDERS = FIRST_ISPC + MAX_TARGETS };

/* A real result may differ from the plain loop's by this much of 1 + its size. */
static const double FLOAT_TOLERANCE = 1e-4, DOUBLE_TOLERANCE = 1e-11;
static const double BATCH_NANOSECONDS = 5e5;

typedef struct Setup {
    const char *folder, *isa;
    const char *names[MAX_CONTENDERS];
    int contenders;
} Setup;

typedef struct Race {
    const char *name;
    const Row *row;
    const uf_ufunc *ufunc;
    Loop *loops[MAX_CONTENDERS]; /* none for OURS */
} Race;

typedef struct Summary {
    int count;
    double logs, least;
} Summary;

/* The padding keeps operands from sharing the low bits of their addresses. */
typedef union Operand {
    float f32[COUNT];
    double f64[COUNT];
    uint32_t u32[COUNT];
    uint64_t u64[COUNT];
    char padded[COUNT * sizeof(double) + 320];
} Operand;

static _Alignas(64) Operand operands[MAX_OPERANDS];
static Operand expected[MAX_OPERANDS];

static _Noreturn void fail(const char *about, const char *reason)
{
    fprintf(stderr, "%s: %s\n", about, reason);
    exit(1);
}

static double thread_nanoseconds(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void *load(const Setup *setup, const char *name, const char *kind, const char *variant,
                  const char *symbol)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s/%s%s.so", setup->folder, name, kind, variant);
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address)
        fail(name, dlerror());
    return address;
}

static Race load_race(const Setup *setup, const char *name)
{
    Race race = {.name = name, .row = load(setup, name, "plain-", setup->isa, "row")};
    char symbol[NAME_MAX];

    snprintf(symbol, sizeof symbol, "%s_ufunc_info", name);
    race.ufunc = load(setup, name, "libours", "", symbol);
    if (race.ufunc->nloops != 1 || race.ufunc->nin + race.ufunc->nout > MAX_OPERANDS)
        fail(name, "it has several loops, or too many operands");
    race.loops[PLAIN] = race.row->plain;
    for (int c = FIRST_ISPC; c < setup->contenders; c++)
        race.loops[c] = (Loop *)load(setup, name, "ispc-", setup->names[c], "loop");
    return race;
}

static uf_dtype dtype_of(const Race *race, int k)
{
    return (uf_dtype)race->ufunc->loops[0].dtypes[k];
}

static void draw(Operand *operand, uf_dtype dtype, Range range, unsigned short seed[3])
{
    for (int i = 0; i < COUNT; i++) {
        double share = erand48(seed), real = range.low + (range.high - range.low) * share;
        int64_t whole = (int64_t)floor(real + share);

        if (dtype == UF_FLOAT32)
            operand->f32[i] = (float)real;
        else if (dtype == UF_FLOAT64)
            operand->f64[i] = real;
        else if (dtype == UF_INT32 || dtype == UF_UINT32)
            operand->u32[i] = (uint32_t)whole;
        else if (dtype == UF_INT64 || dtype == UF_UINT64)
            operand->u64[i] = (uint64_t)whole;
        else
            fail("an input", "its type is not one of those in row.h");
    }
}

/* Nanoseconds for an element. */
static double run(const Race *race, int contender, int calls)
{
    const int count = race->ufunc->nin + race->ufunc->nout;
    uf_array views[MAX_OPERANDS], *pointers[MAX_OPERANDS];
    uf_options options = {.target = UF_CPU};
    uf_error err;
    Operand *p = operands;

    for (int k = 0; k < count; k++) {
        views[k] = uf_view(p + k, dtype_of(race, k), 1, (int64_t[]){COUNT});
        pointers[k] = views + k;
    }
    double start = thread_nanoseconds();
    for (int call = 0; call < calls; call++) {
        if (contender != OURS)
            race->loops[contender](COUNT, p, p + 1, p + 2, p + 3, p + 4, p + 5, p + 6, p + 7, p + 8,
                                   p + 9);
        else if (uf_call(race->ufunc, pointers, count, &options, &err) != UF_OK)
            fail(race->name, err.message);
    }
    return (thread_nanoseconds() - start) / calls / COUNT;
}

static bool is_near(double got, double wanted, double tolerance)
{
    if (!isfinite(wanted))
        return got == wanted || (isnan(got) && isnan(wanted));
    return fabs(got - wanted) <= tolerance * (1 + fabs(wanted));
}

static bool agrees(const Operand *got, const Operand *wanted, uf_dtype dtype, int i)
{
    if (dtype == UF_FLOAT32)
        return is_near(got->f32[i], wanted->f32[i], FLOAT_TOLERANCE);
    if (dtype == UF_FLOAT64)
        return is_near(got->f64[i], wanted->f64[i], DOUBLE_TOLERANCE);
    if (dtype == UF_INT32 || dtype == UF_UINT32)
        return got->u32[i] == wanted->u32[i];
    if (dtype == UF_INT64 || dtype == UF_UINT64)
        return got->u64[i] == wanted->u64[i];
    fail("an output", "its type is not one of those in row.h");
}

static void compare(const Setup *setup, const Race *race)
{
    const int nin = race->ufunc->nin, nout = race->ufunc->nout;

    for (int c = PLAIN; c < setup->contenders; c++) {
        memset(operands + nin, 0x55, (size_t)nout * sizeof(Operand));
        run(race, c, 1);
        for (int k = nin; k < nin + nout; k++) {
            if (c == PLAIN)
                expected[k] = operands[k];
            for (int i = 0; i < COUNT; i++) {
                if (agrees(operands + k, expected + k, dtype_of(race, k), i))
                    continue;
                fprintf(stderr, "%s: %s differs from the plain loop at %s[%d]\n", race->name,
                        setup->names[c], race->ufunc->operand_names[k], i);
                exit(1);
            }
        }
    }
}

/* The best batch of each, which is the one that other programs disturbed least. */
static void time_in_turns(const Setup *setup, const Race *race, double best[])
{
    for (int round = 0; round <= ROUNDS; round++) {
        for (int c = 0; c < setup->contenders; c++) {
            int calls = round ? (int)ceil(BATCH_NANOSECONDS / COUNT / best[c]) : 1;
            double time = run(race, c, calls);
            best[c] = round ? fmin(best[c], time) : time;
        }
    }
}

static double record(Summary *summary, double ratio)
{
    summary->least = summary->count++ ? fmin(summary->least, ratio) : ratio;
    summary->logs += log(ratio);
    return ratio;
}

static void race_row(const Setup *setup, const Race *race, Summary *plain, Summary *ispc)
{
    unsigned short seed[3] = {1, 2, 3};
    double best[MAX_CONTENDERS] = {0};
    int fastest = FIRST_ISPC;

    for (int k = 0; k < race->ufunc->nin; k++)
        draw(operands + k, dtype_of(race, k), race->row->ranges[k], seed);
    compare(setup, race);
    time_in_turns(setup, race, best);
    for (int c = FIRST_ISPC; c < setup->contenders; c++)
        if (best[c] < best[fastest])
            fastest = c;
    printf("%-20s %9.2f %7.2f", race->name, best[OURS], record(plain, best[PLAIN] / best[OURS]));
    if (fastest < setup->contenders)
        printf(" %7.2f  %s", record(ispc, best[fastest] / best[OURS]), setup->names[fastest]);
    printf("\n");
    fflush(stdout);
}

static void race_group(const Setup *setup, Group group, char *names[], int count)
{
    Summary plain = {0}, ispc = {0};

    for (int i = 0; i < count; i++) {
        Race race = load_race(setup, names[i]);
        if (race.row->group == group)
            race_row(setup, &race, &plain, &ispc);
    }
    if (!plain.count)
        return;
    printf("%-30s %7.2f", "Geometric mean", exp(plain.logs / plain.count));
    if (ispc.count)
        printf(" %7.2f", exp(ispc.logs / ispc.count));
    printf("\n%-30s %7.2f", "Minimum", plain.least);
    if (ispc.count)
        printf(" %7.2f", ispc.least);
    printf("\n\n");
}

int main(int argc, char *argv[])
{
    const char *isa = getenv("UF_ISA");

    if (argc < 4 || !isa)
        fail("usage", "UF_ISA=avx2|avx512 race FOLDER 'ISPC_TARGET...' NAME...");
    if (strcmp(isa, uf_cpu_isa()) != 0) {
        printf("SKIPPED: %s, which this processor lacks\n", isa);
        return 0;
    }

    Setup setup = {argv[1], isa, {[PLAIN] = "plain", [OURS] = "ufuncc"}, FIRST_ISPC};
    for (char *target = strtok(argv[2], " "); target; target = strtok(NULL, " ")) {
        if (setup.contenders == MAX_CONTENDERS)
            fail(target, "too many targets");
        setup.names[setup.contenders++] = target;
    }
    printf("On %s: our time for an element, and each peer's over ours\n", isa);
    printf("Integers agree exactly, floats to %g and doubles to %g of 1 + their size\n",
           FLOAT_TOLERANCE, DOUBLE_TOLERANCE);
    printf("%-20s %9s %7s%s\n", "", "ours, ns", "plain",
           setup.contenders > FIRST_ISPC ? "    ISPC  at its best target" : "");
    for (Group group = FIRST_GROUP; group < GROUP_COUNT; group++)
        race_group(&setup, group, argv + 3, argc - 3);
    return 0;
}
