/* Newton's method with expf. */
#include "../row.h"

#include <math.h>

UF_VECTORIZE()
float lambert_w(float x)
{
    float w = x / (1.0f + 0.3f * x);

    for (int turn = 0; turn < 30; turn++) {
        float e = expf(w), step = (w * e - x) / (e * (w + 1.0f));
        w -= step;
        if (fabsf(step) < 1e-5f * (1.0f + w))
            break;
    }
    return w;
}

ROW(FIRST_GROUP, F32(1) = lambert_w(F32(0)), {0, 50});
