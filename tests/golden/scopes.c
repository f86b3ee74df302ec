/* A temporary whose address is taken, a range of cases, and a jump past an initialiser. */
#include <ufunc.h>

typedef struct {
    double a[2];
} Pair;

static Pair pair(double x)
{
    return (Pair){{x, -x}};
}

UF_VECTORIZE()
double pick(double x, int which, int side)
{
    switch (which) {
    case 0 ... 3:
        goto done;
    default:
        x += 1;
    }
    double twice = 2 * x;
    x = pair(twice).a[side & 1];
done:
    return x;
}
