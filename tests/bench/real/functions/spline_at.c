/* A linear search, and a local array filled from tables: de Boor's algorithm. */
#include "../row.h"

#define DEGREE 3
#define POINTS 12

static const float KNOTS[POINTS + DEGREE + 1] = {0.0f, 0.0f,  0.0f, 0.0f,  0.05f, 0.12f,
                                                 0.2f, 0.33f, 0.5f, 0.64f, 0.8f,  0.92f,
                                                 1.0f, 1.0f,  1.0f, 1.0f};

static const float CONTROL[POINTS] = {0.0f, 0.01f, 0.04f, 0.11f, 0.23f, 0.41f,
                                      0.6f, 0.76f, 0.88f, 0.95f, 0.99f, 1.0f};

static int find_span(float x)
{
    int span = DEGREE;

    for (int k = DEGREE + 1; k < POINTS; k++) {
        if (x < KNOTS[k])
            break;
        span = k;
    }
    return span;
}

UF_VECTORIZE()
float spline_at(float x)
{
    float work[DEGREE + 1];

    if (x <= KNOTS[0])
        return CONTROL[0];
    if (x >= KNOTS[POINTS])
        return CONTROL[POINTS - 1];
    int first = find_span(x) - DEGREE;
    for (int j = 0; j <= DEGREE; j++)
        work[j] = CONTROL[first + j];
    for (int level = 1; level <= DEGREE; level++) {
        for (int j = DEGREE; j >= level; j--) {
            float left = KNOTS[first + j], right = KNOTS[first + j + DEGREE + 1 - level];
            work[j] = work[j - 1] + (x - left) / (right - left) * (work[j] - work[j - 1]);
        }
    }
    return work[DEGREE];
}

ROW(SECOND_GROUP, F32(1) = spline_at(F32(0)), {-0.02, 1.02});
