/* All that a gufunc does for one element of the loop shape, as one function. */
#ifndef LOOPS_ELEMENT_H
#define LOOPS_ELEMENT_H

#include "tree/program.h"

/* It takes a pointer to each operand, and to the status if there is one. Then come the length of
 * each dimension, and the scratch memory if its `solo` needs any. */
Symbol *whole_element(const Loop *loop);

#endif
