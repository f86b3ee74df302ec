/* Makes ufuncs of Sean Barrett's stb_perlin.h, as Debian's libstb-dev installs it. The library is
 * not edited: each annotation stands before a copy of one of its prototypes. */
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#include <ufunc.h>

/** Perlin noise at a point. It repeats along each axis whose wrap, a power of two, is not 0. */
UF_VECTORIZE(name = noise)
float stb_perlin_noise3_seed(float x, float y, float z, int x_wrap, int y_wrap, int z_wrap,
                             int seed);

/** Octaves of noise, each `lacunarity` times as fine and `gain` times as strong as the last. */
UF_VECTORIZE(name = clouds)
float stb_perlin_fbm_noise3(float x, float y, float z, float lacunarity, float gain, int octaves);

/** Octaves of noise, folded into sharp ridges. */
UF_VECTORIZE(name = ridges)
float stb_perlin_ridge_noise3(float x, float y, float z, float lacunarity, float gain, float offset,
                              int octaves);
