/* Small structs, and continue: a ray among spheres. */
#include "../row.h"

#include <math.h>

typedef struct Vec {
    float x, y, z;
} Vec;

typedef struct Sphere {
    Vec centre;
    float radius;
} Sphere;

#define SPHERES 12

static const Sphere SCENE[SPHERES] = {
    {{3.0f, 0.0f, 5.0f}, 0.6f},   {{-2.2f, 2.5f, 5.5f}, 0.8f},  {{0.3f, -0.6f, 6.0f}, 1.0f},
    {{1.8f, -2.3f, 6.5f}, 1.2f},  {{-3.0f, 1.2f, -4.0f}, 0.6f}, {{2.5f, 2.0f, 7.5f}, 0.8f},
    {{-0.8f, -1.7f, 8.0f}, 1.0f}, {{-1.4f, -1.5f, 8.5f}, 1.2f}, {{2.8f, 2.1f, 9.0f}, 0.6f},
    {{-2.8f, 1.0f, -4.0f}, 0.8f}, {{1.3f, -2.4f, 10.0f}, 1.0f}, {{0.9f, -0.4f, 10.5f}, 1.2f}};

static float dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vec minus(Vec a, Vec b)
{
    Vec difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

UF_VECTORIZE()
float nearest_hit(float u, float v, float eye_x)
{
    float scale = 1.0f / sqrtf(u * u + v * v + 1.0f), nearest = 100.0f;
    Vec eye = {eye_x, 0.0f, 0.0f}, ray = {u * scale, v * scale, scale};

    for (int k = 0; k < SPHERES; k++) {
        Vec to = minus(SCENE[k].centre, eye);
        float along = dot(to, ray);
        if (along < 0.0f)
            continue;
        float inside = SCENE[k].radius * SCENE[k].radius - (dot(to, to) - along * along);
        if (inside < 0.0f)
            continue;
        float distance = along - sqrtf(inside);
        if (distance < nearest)
            nearest = distance;
    }
    return nearest;
}

ROW(FIRST_GROUP, F32(3) = nearest_hit(F32(0), F32(1), F32(2)), {-0.6, 0.6}, {-0.6, 0.6},
    {-0.5, 0.5});
