/* Usage: reading FOLDER
 * Times ufuncc --emit on sources that it writes there: a library, and then ten times as much of
 * each thing that a library can have much of. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WRAPPED = 20, TERMS = 600 };

static _Noreturn void fail(const char *what)
{
    perror(what);
    exit(1);
}

static FILE *create(const char *name, int number)
{
    char path[64];

    snprintf(path, sizeof path, "%s%d.c", name, number);
    FILE *file = fopen(path, "w");
    if (!file)
        fail(path);
    fputs("#include <ufunc.h>\n", file);
    return file;
}

static void write_table(FILE *file, int length)
{
    fputs("static double terms[] = {\n", file);
    for (int i = 0; i < length; i++)
        fprintf(file, "%.17g,\n", 1 / (i + 1.5));
    fputs("};\n", file);
}

/* Each file has the usual headers, every prototype, a table and statics of the same names. The
 * wrapped functions reach all the files. */
static void write_library(int files)
{
    for (int i = 0; i < files; i++) {
        FILE *file = create("part", i);
        fputs("#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n",
              file);
        for (int k = 0; k < 250; k++)
            fprintf(file, "double series%d(double x);\n", (i / 250) * 250 + k);
        fprintf(file, "double series%d(double x), series%d(double x);\n", WRAPPED + 2 * i,
                WRAPPED + 2 * i + 1);
        write_table(file, TERMS);
        fprintf(file,
                "static double term(int k, double x) { return terms[k] * sin(k * x + %d); }\n", i);
        fprintf(file, "%s double series%d(double x)\n{\n    double sum = 0;\n",
                i < WRAPPED ? "UF_VECTORIZE()" : "", i);
        fprintf(file, "    for (int k = 0; k < %d; k++)\n        sum += term(k, x);\n", TERMS);
        for (int callee = WRAPPED + 2 * i; callee < WRAPPED + 2 * i + 2 && callee < files; callee++)
            fprintf(file, "    sum += series%d(x / 2);\n", callee);
        fputs("    return sum;\n}\n", file);
        fclose(file);
    }
}

static void write_helpers(int count)
{
    FILE *file = create("part", 0);

    for (int i = count - 1; i >= 0; i--) {
        fprintf(file, "%s double f%d(double x) { return x * %d", i ? "static" : "UF_VECTORIZE()", i,
                i);
        for (int callee = 2 * i + 1; callee < 2 * i + 3 && callee < count; callee++)
            fprintf(file, " + f%d(x - 1)", callee);
        fputs("; }\n", file);
    }
    fclose(file);
}

static void write_ufuncs(int count)
{
    FILE *file = create("part", 0);

    for (int i = 0; i < count; i++)
        fprintf(file,
                "/** Scales. */\nUF_VECTORIZE(types = (float32, float64))\nuf_t f%d(uf_t x) { "
                "return x * %d; }\n",
                i, i);
    fclose(file);
}

static void write_lookup(int length)
{
    FILE *file = create("part", 0);

    write_table(file, length);
    fputs("UF_VECTORIZE() double look_up(int i) { return terms[i]; }\n", file);
    fclose(file);
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void measure(const char *what, int count, void (*write_sources)(int))
{
    struct rusage usage;
    int status;

    if (system("rm -f part*.c") != 0) /* NOLINT(cert-env33-c): for the wildcard */
        fail("rm");
    write_sources(count);
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        execlp("sh", "sh", "-c", "exec ufuncc --targets=cpu,cuda part*.c --emit -o out", NULL);
        _exit(127);
    }
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        fail("ufuncc");
    printf("%9d %-36s %6.2f s %6ld MB\n", count, what, now() - start, usage.ru_maxrss / 1024);
    fflush(stdout);
}

int main(int argc, char *argv[])
{
    if (argc != 2 || chdir(argv[1]) != 0)
        fail("usage: reading FOLDER");
    for (int scale = 1; scale <= 10; scale *= 10) {
        measure("files, all reached by 20 ufuncs", 25 * scale, write_library);
        measure("functions in one ufunc", 5000 * scale, write_helpers);
        measure("ufuncs of two loops", 300 * scale, write_ufuncs);
        measure("doubles in a table", 100000 * scale, write_lookup);
    }
    return 0;
}
