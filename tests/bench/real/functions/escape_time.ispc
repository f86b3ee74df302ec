#include "../row.isph"

static inline int escape_time(float re, float im)
{
    float x = 0.0f, y = 0.0f;
    int turns;

    for (turns = 0; turns < 400; turns++) {
        if (x * x + y * y > 4.0f)
            break;
        float next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
    }
    return turns;
}

export void loop(uniform int count, OPERANDS)
{
    foreach (i = 0 ... count) {
        I32(2) = escape_time(F32(0), F32(1));
    }
}
