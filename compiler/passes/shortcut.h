/* A shortcut is a faster copy of a function, which a loop over blocks takes where it is right. */
#ifndef PASSES_SHORTCUT_H
#define PASSES_SHORTCUT_H

#include "passes/arithmetic.h"

/* Each gives the loop a shortcut if it has one to offer. The function is not recursive. */

/* For where its integer divisors are scalars: see support/divisor.h. */
void prepare_divisors(Loop *loop);

/* For where no result is a NaN: complex products and quotients without their rare cases. */
void simplify_products(Loop *loop);

/* A copy of a function, to be changed into its shortcut. They share their locals. */
Symbol *copy_for_shortcut(const Symbol *function);

#endif
