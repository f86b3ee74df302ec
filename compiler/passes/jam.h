/* Several iterations of a marked loop at once, with their inner loops made one.
 *
 * An inner loop that sums must wait for each step before the next. The sums of other iterations
 * fill that wait, and what they all read is loaded once. Each keeps its own order. */
#ifndef PASSES_JAM_H
#define PASSES_JAM_H

#include "passes/sharing.h"

enum { JAMMED = 4 }; /* iterations */

/* Whether the body is short, and has an inner loop that is the same whatever the first counter. */
bool is_worth_jamming(const Sharing *s);

/* The body, for JAMMED values of the first counter from turn `done` on. They are declared in
 * `block`. */
Node *jam(const Sharing *s, Symbol *done, Node *block);

#endif
