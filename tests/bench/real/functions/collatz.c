/* A loop that ends on a 64-bit integer. */
#include "../row.h"

#include <stdint.h>

UF_VECTORIZE()
int collatz(uint64_t n)
{
    int steps = 0;

    while (n > 1) {
        n = n & 1 ? 3 * n + 1 : n >> 1;
        steps++;
    }
    return steps;
}

ROW(FIRST_GROUP, I32(1) = collatz(U64(0)), {1, 1e6});
