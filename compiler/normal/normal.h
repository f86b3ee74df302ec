/* The normal form: the same tree, with far fewer kinds of statement. The vectoriser works on it.
 * Code that is not vectorised is printed as the user wrote it.
 *
 *     int f(int n)                        int f(int n)
 *     {                                   {
 *         int k = 0;                          int k;
 *         while (n > 1 && ++k < 9)            k = 0;
 *             n /= 2;                         {
 *         return k;                               for (;;) {
 *     }                             =>                if (!(n > 1)) goto after_loop;
 *                                                     k = k + 1;
 *                                                     if (!(k < 9)) goto after_loop;
 *                                                     n = n / 2;
 *                                                 }
 *                                             } after_loop:
 *                                             return k;
 *                                         }
 *
 * These are its rules, which tree/verify_normal.c checks.
 *
 * - The locals are declared first, with no values. The one `return` comes last.
 * - A statement is an assignment with a plain =, a call, an `if`, a loop with no header, a region,
 *   or a `goto` to the end of a region that it is in.
 * - The only effect in a statement is its own assignment, or a call that is all of its value.
 * - What &&, || and ?: may skip is safe to evaluate anyway.
 * - A local is either a variable, which holds one number or pointer and has no address, or is in
 *   memory. Structs, unions, arrays and complex numbers are split into variables where they can be.
 * - Only a local in memory is used whole, as an argument or a result. */
#ifndef NORMAL_NORMAL_H
#define NORMAL_NORMAL_H

#include "tree/node.h"

/* Why a function has no normal form, or NULL. */
const char *obstacle_to_normal_form(const Symbol *function);

/* Sets Symbol.normal, of `function` and of all that it calls by name, where they have one. */
void normalise(Symbol *function);

#endif
