/* Usage: perlin [TARGET]
 * Makes three pictures of noise on that target, or on each that is present, and compares them bit
 * for bit with the library's plain C calls. */
#include "noise.uf.h"

#include <stb/stb_perlin.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 512, WRAP = 8, SEED = 7, OCTAVES = 6 };
enum { NOISE, CLOUDS, RIDGES, PICTURES };

static const float DEPTH = 0.3f, LACUNARITY = 2, GAIN = 0.5f, OFFSET = 1;

static float places[SIDE], expected[PICTURES][SIDE][SIDE], pictures[PICTURES][SIDE][SIDE];

static void paint_plainly(void)
{
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            float x = places[j], y = places[i];
            expected[NOISE][i][j] = stb_perlin_noise3_seed(x, y, DEPTH, WRAP, WRAP, WRAP, SEED);
            expected[CLOUDS][i][j] = stb_perlin_fbm_noise3(x, y, DEPTH, LACUNARITY, GAIN, OCTAVES);
            expected[RIDGES][i][j] =
                stb_perlin_ridge_noise3(x, y, DEPTH, LACUNARITY, GAIN, OFFSET, OCTAVES);
        }
    }
}

/* A row of x and a column of y broadcast to a whole picture. */
static int paint_with_ufuncs(uf_target target, uf_error *err)
{
    uf_array x = uf_view(places, UF_FLOAT32, 1, (int64_t[]){SIDE});
    uf_array y = uf_view(places, UF_FLOAT32, 2, (int64_t[]){SIDE, 1});
    uf_array z = uf_float(DEPTH), wrap = uf_int(WRAP), seed = uf_int(SEED);
    uf_array lacunarity = uf_float(LACUNARITY), gain = uf_float(GAIN), offset = uf_float(OFFSET);
    uf_array octaves = uf_int(OCTAVES), out[PICTURES];
    uf_options options = {.target = target};

    memset(pictures, 0, sizeof pictures);
    for (int k = 0; k < PICTURES; k++)
        out[k] = uf_view(pictures[k], UF_FLOAT32, 2, (int64_t[]){SIDE, SIDE});
    return noise_ufunc(&x, &y, &z, &wrap, &wrap, &wrap, &seed, &out[NOISE], &options, err) ||
           clouds_ufunc(&x, &y, &z, &lacunarity, &gain, &octaves, &out[CLOUDS], &options, err) ||
           ridges_ufunc(&x, &y, &z, &lacunarity, &gain, &offset, &octaves, &out[RIDGES], &options,
                        err);
}

int main(int argc, char *argv[])
{
    int matched = 0, failed = 0;
    uf_error err;

    for (int i = 0; i < SIDE; i++)
        places[i] = (float)i / 37 - 5;
    paint_plainly();
    for (uf_target target = UF_CPU; target <= UF_CUDASIM; target++) {
        const char *name = uf_target_name(target);
        if (argc > 1 && strcmp(argv[1], name) != 0)
            continue;
        if (uf_target_usable(&noise_ufunc_info, target, &err) != UF_OK) {
            printf("%-9s skipped (%s)\n", name, err.message);
        } else if (paint_with_ufuncs(target, &err)) {
            printf("%-9s FAILED (%s)\n", name, err.message);
            failed++;
        } else if (memcmp((const char *)pictures, (const char *)expected, sizeof pictures) != 0) {
            printf("%-9s DIFFERS from plain C\n", name);
            failed++;
        } else {
            printf("%-9s %d values have the bits of plain C\n", name, PICTURES * SIDE * SIDE);
            matched++;
        }
    }
    return failed > 0 || matched == 0;
}
