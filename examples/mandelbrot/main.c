/* Usage: mandelbrot PICTURE.ppm
 * Computes the Mandelbrot set on the CPU and on a device, and compares each with C's own complex
 * arithmetic. */
#include "fractal.uf.h"

#include <complex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 900, HEIGHT = 720, LIMIT = 200 };

static double reals[WIDTH], imags[HEIGHT];
static int32_t expected[HEIGHT][WIDTH], times[HEIGHT][WIDTH];
static uint8_t pixels[HEIGHT][WIDTH][3];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

static int escape_plainly(double complex c)
{
    double complex z = 0;
    int steps = 0;

    for (; steps < LIMIT && creal(z * conj(z)) <= 4; steps++)
        z = z * z + c;
    return steps;
}

/* Fills `times` and `pixels`. Returns how many of the times are wrong. */
static int draw(uf_target target)
{
    /* A row and a column broadcast to the whole plane, so no grid of points is ever stored. */
    uf_array row = uf_view(reals, UF_FLOAT64, 1, (int64_t[]){WIDTH});
    uf_array column = uf_view(imags, UF_FLOAT64, 2, (int64_t[]){HEIGHT, 1});
    uf_array steps = uf_view(times, UF_INT32, 2, (int64_t[]){HEIGHT, WIDTH});
    uf_array picture = uf_view(pixels, UF_UINT8, 3, (int64_t[]){HEIGHT, WIDTH, 3});
    uf_array limit = uf_int(LIMIT);
    uf_options options = {.target = target};
    int wrong = 0;

    memset(times, 0, sizeof times);
    must(escape_time_ufunc(&row, &column, &limit, &steps, &options, &err));
    must(colour_ufunc(&steps, &limit, &picture, &options, &err));

    for (int i = 0; i < HEIGHT; i++)
        for (int j = 0; j < WIDTH; j++)
            wrong += times[i][j] != expected[i][j];
    printf("%-9s %d of %d points differ from plain C\n", uf_target_name(target), wrong,
           HEIGHT * WIDTH);
    return wrong;
}

static bool save(const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    bool written = fwrite(pixels, sizeof pixels, 1, file) == 1;
    return fclose(file) == 0 && written;
}

int main(int argc, char *argv[])
{
    const char *path = argc > 1 ? argv[1] : "mandelbrot.ppm";
    bool has_gpu = uf_target_usable(&escape_time_ufunc_info, UF_CUDA, NULL) == UF_OK;

    for (int j = 0; j < WIDTH; j++)
        reals[j] = -2.2 + 3.0 * j / WIDTH;
    for (int i = 0; i < HEIGHT; i++) {
        imags[i] = 1.2 - 2.4 * i / HEIGHT;
        for (int j = 0; j < WIDTH; j++)
            expected[i][j] = escape_plainly(reals[j] + imags[i] * I);
    }

    int wrong = draw(UF_CPU);
    wrong += draw(UF_PARALLEL);
    wrong += draw(has_gpu ? UF_CUDA : UF_CUDASIM);
    if (!save(path)) {
        perror(path);
        return 1;
    }
    printf("Wrote %s\n", path);
    if (wrong)
        fprintf(stderr, "WRONG: that is not what plain C gives\n");
    return wrong != 0;
}
