/* The annotated functions that the tests also call as plain C. */
#ifndef TARGETS_ELEMENTWISE_H
#define TARGETS_ELEMENTWISE_H

#include <stdint.h>

double piecewise(double x);
int32_t escape_time(double re, double im, int32_t limit);
double interpolate(double x);
int32_t next_ticket(int32_t step);
int32_t tickets_issued(void);

/* What the ufunc call_back calls for each element. */
extern void (*callback)(void);

#endif
