/* gauge: readings of a pressure gauge. It stands for a library that knows nothing of ufuncc. */
#ifndef GAUGE_H
#define GAUGE_H

typedef struct gauge_reading {
    double value, error;
} gauge_reading;

/* The pressure for a raw count from 0 to 1023, in "Pa" or "bar". Returns 0, or 1 for bad input. */
int gauge_convert(int count, const char *unit, gauge_reading *reading);

/* The median of the pressures for n counts, in Pa. */
double gauge_median(int n, const int counts[n]);

/* Prints a complaint. */
void gauge_complain(const char *format, ...);

#endif
