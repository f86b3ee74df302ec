/* Usage: convolution PICTURE.pgm
 * Finds the upright edges in a noisy picture, with a filter that takes a slope across and blurs
 * downwards. The filter is separable, so two 1-D passes do it. They are compared with the 2-D sum.
 */
#include "weighted.uf.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ufunc.h>

enum { HEIGHT = 360, WIDTH = 480, RADIUS = 6, TAPS = 2 * RADIUS + 1 };

/* Only where the whole filter fits is there a result. */
enum { ROWS = HEIGHT - 2 * RADIUS, COLUMNS = WIDTH - 2 * RADIUS };

static float scene[HEIGHT][WIDTH], edges[ROWS][COLUMNS], slope[TAPS], blur[TAPS];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

/* One pass. The windows are a view, with the taps as a new last axis: the gufunc's `n`. */
static void convolve(uf_array image, int axis, const float taps[TAPS], uf_array *out)
{
    uf_array windows = uf_windows(image, axis, TAPS);
    uf_array weights = uf_view(taps, UF_FLOAT32, 1, (int64_t[]){TAPS});
    uf_array reversed = uf_slice(weights, 0, UF_OPEN, UF_OPEN, -1);

    must(weighted_sum_ufunc(&windows, &reversed, out, NULL, &err));
}

/* The calls follow the image to its device, where the result of the first pass stays. */
static void find_edges(uf_target target)
{
    uf_array host = uf_view(scene, UF_FLOAT32, 2, (int64_t[]){HEIGHT, WIDTH});
    uf_array result = uf_view(edges, UF_FLOAT32, 2, (int64_t[]){ROWS, COLUMNS});
    uf_array image, across = {0};

    must(uf_to_device(&image, &host, &(uf_options){.target = target}, &err));
    convolve(image, 1, slope, &across);
    convolve(across, 0, blur, &result);
    uf_free(&image);
    uf_free(&across);
}

/* The definition, with TAPS * TAPS products for each pixel where the two passes have 2 * TAPS. */
static double convolve_plainly(int row, int column)
{
    double sum = 0;

    for (int i = 0; i < TAPS; i++)
        for (int j = 0; j < TAPS; j++)
            sum += (double)blur[i] * slope[j] * scene[row + TAPS - 1 - i][column + TAPS - 1 - j];
    return sum;
}

/* Rings on a chessboard, under noise. The filter is a Gaussian and its derivative. */
static void make_inputs(void)
{
    const double sigma = RADIUS / 3.0;

    for (int i = 0; i < HEIGHT; i++) {
        for (int j = 0; j < WIDTH; j++) {
            int ring = (int)hypot(i - HEIGHT / 2.0, j - WIDTH / 2.0) / 30;
            int is_light = (ring < 5 ? ring : i / 60 + j / 60) % 2;
            scene[i][j] = (float)(0.3 + 0.4 * is_light + 0.1 * uf_normal(1, i * WIDTH + j, 0));
        }
    }
    for (int k = 0; k < TAPS; k++) {
        double z = (k - RADIUS) / sigma, bell = exp(-z * z / 2) / sigma;
        blur[k] = (float)(bell / sqrt(2 * acos(-1)));
        slope[k] = (float)(-z * bell);
    }
}

/* The scene on the left, and its edges on the right. */
static bool save(const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    fprintf(file, "P5 %d %d 255\n", 2 * COLUMNS, ROWS);
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < 2 * COLUMNS; j++) {
            double grey = j < COLUMNS ? scene[i + RADIUS][j + RADIUS] : 0.5 + edges[i][j - COLUMNS];
            fputc((int)(255 * fmin(fmax(grey, 0), 1)), file);
        }
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char *argv[])
{
    const char *path = argc > 1 ? argv[1] : "convolution.pgm";
    bool has_gpu = uf_target_usable(&weighted_sum_ufunc_info, UF_CUDA, NULL) == UF_OK;
    uf_target target = has_gpu ? UF_CUDA : UF_CUDASIM;
    int wrong = 0;

    make_inputs();
    find_edges(target);

    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            wrong += !(fabs(edges[i][j] - convolve_plainly(i, j)) < 1e-5);
    printf("On %s, %d of %d pixels are 1e-5 or more from the 2-D sum\n", uf_target_name(target),
           wrong, ROWS * COLUMNS);
    if (!save(path)) {
        perror(path);
        return 1;
    }
    printf("Wrote %s\n", path);
    if (wrong)
        fprintf(stderr, "WRONG: that is not the convolution\n");
    return wrong != 0;
}
