/* Structs as dtypes. A small one is taken apart into numbers, and a large one is used in place. */
#include <ufunc.h>

typedef struct {
    float x;
    int row;
} point;

typedef struct {
    float scales[8];
} model;

UF_VECTORIZE()
float scaled(const model *m, point p)
{
    return p.x * m->scales[p.row];
}
