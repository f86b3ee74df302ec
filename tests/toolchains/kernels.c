/* Each long number is in the GPU's code only if nvcc thinks that its branch can be taken. */
#include <ufunc.h>

UF_VECTORIZE()
int is_negative(int x)
{
    return (char)x < 0 ? 1111111 : x;
}

UF_VECTORIZE()
int overflows(int x)
{
    return x + 1 > x ? x : 2222222;
}

UF_VECTORIZE()
int is_overwritten(int i)
{
    int words[8] = {0};

    words[i & 7] = 1;
    ((float *)words)[(i >> 3) & 7] = 2;
    return words[i & 7] == 1 ? i : 3333333;
}
