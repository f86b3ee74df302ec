#include "plot.h"

#include <math.h>
#include <stdio.h>

/* In pixels: the area of one plot, and the margin on each side of it. */
enum { WIDTH = 380, HEIGHT = 320, MARGIN = 55 };

static const char *const COLOURS[CURVES] = {"#777777", "#0072b2", "#d55e00", "#009e73"};

/* An axis runs between two powers of ten. */
typedef struct Axis {
    int low, high;
} Axis;

static void widen(Axis *axis, double value)
{
    axis->low = (int)fmin(axis->low, floor(log10(value)));
    axis->high = (int)fmax(axis->high, ceil(log10(value)));
}

static double fraction(Axis axis, double power)
{
    return (power - axis.low) / (axis.high - axis.low);
}

static void draw_grid(FILE *svg, Axis x, Axis y)
{
    for (int power = x.low; power <= x.high; power++) {
        double at = WIDTH * fraction(x, power);
        fprintf(svg, "<path d='M%.1f 0v%d' stroke='#ddd'/>\n", at, HEIGHT);
        fprintf(svg, "<text x='%.1f' y='%d'>1e%d</text>\n", at, HEIGHT + 18, power);
    }
    for (int power = y.low; power <= y.high; power++) {
        double at = HEIGHT * (1 - fraction(y, power));
        fprintf(svg, "<path d='M0 %.1fh%d' stroke='#ddd'/>\n", at, WIDTH);
        fprintf(svg, "<text x='-6' y='%.1f' text-anchor='end'>1e%d s</text>\n", at + 4, power);
    }
    fprintf(svg, "<text x='%d' y='%d'>elements</text>\n", WIDTH / 2, HEIGHT + 36);
}

static void draw_curves(FILE *svg, const Plot *plot, const char *const labels[], Axis x, Axis y)
{
    for (int curve = 0; curve < CURVES; curve++) {
        fprintf(svg, "<polyline fill='none' stroke='%s' stroke-width='2' points='", COLOURS[curve]);
        for (int i = 0; i < plot->sizes; i++)
            fprintf(svg, "%.1f,%.1f ", WIDTH * fraction(x, log10(plot->size[i])),
                    HEIGHT * (1 - fraction(y, log10(plot->seconds[curve][i]))));
        fprintf(svg, "'/>\n<text x='8' y='%d' text-anchor='start' fill='%s'>%s</text>\n",
                18 + 16 * curve, COLOURS[curve], labels[curve]);
    }
    fprintf(svg, "<text x='%d' y='-14' font-size='15'>%s</text>\n", WIDTH / 2, plot->title);
}

bool save_plots(const char *path, const Plot plots[], int count, const char *const labels[CURVES],
                const char *caption)
{
    const int width = count * (WIDTH + 2 * MARGIN), height = HEIGHT + 2 * MARGIN + 20;
    Axis x = {99, -99}, y = {99, -99};
    FILE *svg = fopen(path, "w");

    if (!svg)
        return false;
    for (const Plot *plot = plots; plot < plots + count; plot++) {
        for (int i = 0; i < plot->sizes; i++) {
            widen(&x, plot->size[i]);
            for (int curve = 0; curve < CURVES; curve++)
                widen(&y, plot->seconds[curve][i]);
        }
    }
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='12'\n"
            "     font-family='sans-serif' text-anchor='middle'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            width, height);
    for (int i = 0; i < count; i++) {
        fprintf(svg, "<g transform='translate(%d %d)'>\n", MARGIN + i * width / count, MARGIN);
        draw_grid(svg, x, y);
        draw_curves(svg, &plots[i], labels, x, y);
        fprintf(svg, "</g>\n");
    }
    fprintf(svg, "<text x='%d' y='%d'>%s</text>\n</svg>\n", width / 2, height - 12, caption);
    bool written = !ferror(svg);
    return fclose(svg) == 0 && written;
}
