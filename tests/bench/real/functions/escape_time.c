/* Trip counts that differ widely: scattered points in and near Mandelbrot's set. */
#include "../row.h"

UF_VECTORIZE()
int escape_time(float re, float im)
{
    float x = 0.0f, y = 0.0f;
    int turns;

    for (turns = 0; turns < 400 && x * x + y * y <= 4.0f; turns++) {
        float next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
    }
    return turns;
}

ROW(FIRST_GROUP, I32(2) = escape_time(F32(0), F32(1)), {-2, 1}, {-1.5, 1.5});
