/* A binary search in a small table, and then interpolation. */
#include "../row.h"

#define LEVELS 40

static const float HEIGHT[LEVELS] = {
    0.0f,     70.0f,    158.0f,   266.0f,   392.0f,   538.0f,   702.0f,   886.0f,
    1088.0f,  1310.0f,  1550.0f,  1810.0f,  2088.0f,  2386.0f,  2702.0f,  3038.0f,
    3392.0f,  3766.0f,  4158.0f,  4570.0f,  5000.0f,  5450.0f,  5918.0f,  6406.0f,
    6912.0f,  7438.0f,  7982.0f,  8546.0f,  9128.0f,  9730.0f,  10350.0f, 10990.0f,
    11648.0f, 12326.0f, 13022.0f, 13738.0f, 14472.0f, 15226.0f, 15998.0f, 16790.0f};

static const float PRESSURE[LEVELS] = {
    1013.25f, 1004.31f, 993.19f, 979.70f, 964.20f, 946.54f, 927.10f, 905.75f, 882.89f, 858.42f,
    832.74f,  805.77f,  777.91f, 749.12f, 719.74f, 689.77f, 659.55f, 629.05f, 598.60f, 568.18f,
    538.08f,  508.29f,  479.05f, 450.35f, 422.41f, 395.20f, 368.90f, 343.49f, 319.09f, 295.68f,
    273.36f,  252.09f,  231.94f, 212.87f, 194.92f, 178.03f, 162.23f, 147.46f, 133.73f, 120.98f};

UF_VECTORIZE()
float pressure_at(float height)
{
    int low = 0, high = LEVELS - 1;

    if (height <= HEIGHT[0])
        return PRESSURE[0];
    if (height >= HEIGHT[LEVELS - 1])
        return PRESSURE[LEVELS - 1];
    while (high - low > 1) {
        int middle = (low + high) >> 1;
        if (HEIGHT[middle] > height)
            high = middle;
        else
            low = middle;
    }
    float share = (height - HEIGHT[low]) / (HEIGHT[high] - HEIGHT[low]);
    return PRESSURE[low] + share * (PRESSURE[high] - PRESSURE[low]);
}

ROW(FIRST_GROUP, F32(1) = pressure_at(F32(0)), {-100, 17000});
