#include "../row.isph"

static inline int collatz(unsigned int64 n)
{
    int steps = 0;

    while (n > 1) {
        n = n & 1 ? 3 * n + 1 : n >> 1;
        steps++;
    }
    return steps;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        I32(1) = collatz(U64(0));
    }
}
