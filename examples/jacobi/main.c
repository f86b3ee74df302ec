/* Usage: jacobi PICTURE.ppm
 * Finds the steady temperature of a square plate whose edges are held fixed, and compares it with
 * the exact solution. The grid goes to the device once and comes back once; in between, only one
 * number travels in every hundred steps. Run it with UF_PROFILE=1 to see that. */
#include "laplace.uf.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 80, STEPS_PER_LOOK = 100, MOST_STEPS = 20000, ZOOM = 6 };

static double plate[SIDE][SIDE];
static uf_error err;

static void must(uf_status status)
{
    if (status != UF_OK) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

/* A wave along the top and bottom edges, which fades inwards. With this rate of fading, each point
 * is exactly the mean of its four neighbours. */
static double exact(int row, int column)
{
    double wave = 2 * acos(-1) / (SIDE - 1), fading = acosh(2 - cos(wave));
    double middle = (SIDE - 1) / 2.0;

    return sin(wave * column) * cosh(fading * (row - middle)) / cosh(fading * middle);
}

/* A view of the grid without its edges, moved by up to one point. Nothing is copied. */
static uf_array interior(uf_array grid, int down, int right)
{
    return uf_slice(uf_slice(grid, 0, 1 + down, SIDE - 1 + down, 1), 1, 1 + right, SIDE - 1 + right,
                    1);
}

/* Every operand is on the device, so the call follows them there. It is queued, and returns. */
static void step(uf_array from, uf_array to)
{
    uf_array north = interior(from, -1, 0), south = interior(from, 1, 0);
    uf_array west = interior(from, 0, -1), east = interior(from, 0, 1);
    uf_array centre = interior(to, 0, 0);

    must(relax_ufunc(&north, &south, &west, &east, &centre, NULL, &err));
}

/* The result is on the host, so this waits for the steps that are queued. */
static double largest_change(uf_array *before, uf_array *after, uf_array *changes)
{
    double largest = 0;
    uf_array result = uf_view(&largest, UF_FLOAT64, 0, NULL);

    must(distance_ufunc(before, after, changes, NULL, &err));
    must(uf_reduce(&larger_ufunc_info, changes, NULL, &result, NULL, &err));
    return largest;
}

/* Relaxes `plate` until it settles. Returns the number of steps. */
static int solve(uf_target target)
{
    uf_array host = uf_view(plate, UF_FLOAT64, 2, (int64_t[]){SIDE, SIDE});
    uf_array grid, other, changes = {0}; /* the first call allocates `changes`; the rest reuse it */
    int steps = 0;

    must(uf_to_device(&grid, &host, &(uf_options){.target = target}, &err));
    must(uf_to_device(&other, &grid, &(uf_options){.target = target}, &err));
    do {
        for (int i = 0; i < STEPS_PER_LOOK; i += 2) {
            step(grid, other);
            step(other, grid);
        }
        steps += STEPS_PER_LOOK;
    } while (steps < MOST_STEPS && largest_change(&other, &grid, &changes) > 1e-9);
    must(uf_copy(&host, &grid, NULL, &err));
    uf_free(&grid);
    uf_free(&other);
    uf_free(&changes);
    return steps;
}

/* Red is hot and blue is cold, in bands that show the isotherms. */
static bool save(const char *path)
{
    FILE *file = fopen(path, "wb");

    if (!file)
        return false;
    fprintf(file, "P6 %d %d 255\n", SIDE * ZOOM, SIDE * ZOOM);
    for (int i = 0; i < SIDE * ZOOM; i++) {
        for (int j = 0; j < SIDE * ZOOM; j++) {
            double heat = plate[i / ZOOM][j / ZOOM];
            int pale = 255 - 25 * (int)lround(10 * fabs(heat));
            fprintf(file, "%c%c%c", heat > 0 ? 255 : pale, pale, heat > 0 ? pale : 255);
        }
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char *argv[])
{
    const char *path = argc > 1 ? argv[1] : "jacobi.ppm";
    bool has_gpu = uf_target_usable(&relax_ufunc_info, UF_CUDA, NULL) == UF_OK;
    uf_target target = has_gpu ? UF_CUDA : UF_CUDASIM;
    int wrong = 0;

    for (int j = 0; j < SIDE; j++) {
        plate[0][j] = exact(0, j);
        plate[SIDE - 1][j] = exact(SIDE - 1, j);
    }
    int steps = solve(target);

    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            wrong += !(fabs(plate[i][j] - exact(i, j)) < 1e-6);
    printf("After %d steps on %s, %d of %d points are 1e-6 or more from the exact solution\n",
           steps, uf_target_name(target), wrong, SIDE * SIDE);
    if (!save(path)) {
        perror(path);
        return 1;
    }
    printf("Wrote %s\n", path);
    if (wrong)
        fprintf(stderr, "WRONG: that is not the exact solution\n");
    return wrong != 0;
}
