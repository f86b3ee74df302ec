/* One of each kind that uses what ABI version 1 has gained in its reserved space. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <ufunc.h>

static int *squares;

UF_INIT()
void fill(void)
{
    squares = malloc(10 * sizeof *squares);
    for (int i = 0; squares && i < 10; i++)
        squares[i] = i * i;
}

/* Frozen state, a string, the heap, and a fault of each. */
UF_VECTORIZE(string = (word))
int64_t looked_up(int64_t i, const char *word)
{
    if (i == 10)
        squares[0] = 1;
    int64_t *room = malloc(i == 11 ? 20000 : sizeof *room);
    if (!room)
        return -1;
    *room = squares[i % 10] + (int64_t)strlen(word);
    int64_t result = *room;
    free(room);
    return result;
}

/* The inner loops of `at` and of running totals. */
UF_VECTORIZE(identity = 0)
int64_t plus(int64_t a, int64_t b)
{
    return a + b;
}

/* Spaced blocks, and lanes across the loop shape. */
UF_GUVECTORIZE()
void halving(int n, const int64_t x[n], int64_t y[n])
{
    int64_t level = 0;

    for (int i = 0; i < n; i++)
        y[i] = level = level / 2 + x[i];
}

/* One block on several threads. */
UF_GUVECTORIZE()
int64_t total(int n, const int64_t x[n])
{
    int64_t sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}
