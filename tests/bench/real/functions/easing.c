/* A switch on a value that varies. */
#include "../row.h"

#include <math.h>

enum Curve { LINEAR, QUAD_IN, QUAD_OUT, CUBIC_IN_OUT, SMOOTH, SMOOTHER, CIRCLE, BACK, STEP };

UF_VECTORIZE()
float easing(int curve, float t)
{
    float u = 1.0f - t;

    switch (curve) {
    case QUAD_IN:
        return t * t;
    case QUAD_OUT:
        return 1.0f - u * u;
    case CUBIC_IN_OUT:
        return t < 0.5f ? 4.0f * t * t * t : 1.0f - 4.0f * u * u * u;
    case SMOOTH:
        return t * t * (3.0f - 2.0f * t);
    case SMOOTHER:
        return t * t * t * (t * (6.0f * t - 15.0f) + 10.0f);
    case CIRCLE:
        return sqrtf(1.0f - u * u);
    case BACK:
        return t * t * (2.7f * t - 1.7f);
    case STEP:
        t = t < 0.5f ? 0.0f : 1.0f;
        break;
    default:
        break;
    }
    return t;
}

ROW(FIRST_GROUP, F32(2) = easing(I32(0), F32(1)), {LINEAR, STEP}, {0, 1});
