/* What linked.c offers to tables.c. */
#ifndef PROGRAMS_LINKED_H
#define PROGRAMS_LINKED_H

struct range {
    double low, high;
};

struct scale;

extern const double linked_table[];
extern double linked_weights[2], linked_unset[2], (*linked_hook)(double);

inline double cubed(double value)
{
    return value * value * value;
}

static inline int shared_clamp(int value)
{
    return value < 0 ? 0 : value;
}

double linked_helper(double value);
double linked_cube(double value);
struct range linked_range(double a, double b);
double linked_old_style(double a, int b);
double (*linked_chooser(int k))(double);
double linked_pair(int k);
const struct scale *linked_scale(int k);
double linked_scale_by(const struct scale *scale, double value);
double linked_apply(double (*function)(double), double value);

#endif
