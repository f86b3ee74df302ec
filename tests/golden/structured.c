/* A switch, a goto and a struct, which the normal form turns into regions and plain variables. */
#include <ufunc.h>

typedef struct range {
    int low, high;
} range;

UF_VECTORIZE()
int limited(int x, int kind)
{
    range allowed = {0, 255};

    switch (kind) {
    case 0:
        goto done;
    case 1:
        allowed.low = -128;
        /* fall through */
    case 2:
        allowed.high = 127;
    }
    x = x < allowed.low ? allowed.low : x > allowed.high ? allowed.high : x;
done:
    return x;
}
