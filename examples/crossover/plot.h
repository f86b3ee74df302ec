/* Plots of time against size, with logarithmic axes, as SVG. */
#ifndef PLOT_H
#define PLOT_H

#include <stdbool.h>

enum { CURVES = 4, MOST_SIZES = 16 };

typedef struct Plot {
    const char *title;
    int sizes; /* at least 2, in rising order */
    double size[MOST_SIZES];
    double seconds[CURVES][MOST_SIZES];
} Plot;

/* Draws the plots side by side, on one scale. Returns false, with errno set, if it cannot write. */
bool save_plots(const char *path, const Plot plots[], int count, const char *const labels[CURVES],
                const char *caption);

#endif
