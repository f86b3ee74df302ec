#include "../row.isph"

static inline float lambert_w(float x)
{
    float w = x / (1.0f + 0.3f * x);

    for (uniform int turn = 0; turn < 30; turn++) {
        float e = exp(w);
        float step = (w * e - x) / (e * (w + 1.0f));
        w -= step;
        if (abs(step) < 1e-5f * (1.0f + w))
            break;
    }
    return w;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        F32(1) = lambert_w(F32(0));
    }
}
