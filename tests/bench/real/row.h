/* A row of the benchmark is functions/NAME.c and functions/NAME.ispc. The C file defines the ufunc
 * NAME, and ends with
 *
 *     ROW(GROUP, STATEMENT, {LOW, HIGH}...);
 *
 * STATEMENT is the body of the plain loop. In it, F64(2) is an element of the third operand, which
 * is a double; operands are in the ufunc's order. Each input is drawn evenly from its range, which
 * for an integer includes both ends. */
#ifndef BENCH_REAL_ROW_H
#define BENCH_REAL_ROW_H

#include <stdint.h>
#include <ufunc.h>

enum { MAX_OPERANDS = 10 };

/* Each has its own means. */
typedef enum Group { FIRST_GROUP, SECOND_GROUP, GROUP_COUNT } Group;

#define OPERANDS                                                                                   \
    void *restrict p0, void *restrict p1, void *restrict p2, void *restrict p3, void *restrict p4, \
        void *restrict p5, void *restrict p6, void *restrict p7, void *restrict p8,                \
        void *restrict p9

typedef void Loop(int count, OPERANDS);

typedef struct Range {
    double low, high;
} Range;

typedef struct Row {
    Group group;
    Loop *plain;
    Range ranges[MAX_OPERANDS];
} Row;

#define F32(k) ((float *)p##k)[i]
#define F64(k) ((double *)p##k)[i]
#define I32(k) ((int32_t *)p##k)[i]
#define I64(k) ((int64_t *)p##k)[i]
#define U32(k) ((uint32_t *)p##k)[i]
#define U64(k) ((uint64_t *)p##k)[i]

#ifdef __UFUNCC__
#define ROW(...) extern const Row row
#else
#define ROW(group, statement, ...)                        \
    static void plain_loop(int count, OPERANDS)           \
    {                                                     \
        (void)p0, (void)p1, (void)p2, (void)p3, (void)p4; \
        (void)p5, (void)p6, (void)p7, (void)p8, (void)p9; \
        for (int i = 0; i < count; i++)                   \
            statement;                                    \
    }                                                     \
    __attribute__((visibility("default"))) const Row row = {group, plain_loop, {__VA_ARGS__}}
#endif

#endif
