/* The passes that rewrite C into what means the same on every target, and to every compiler. */
#ifndef LOWER_LOWER_H
#define LOWER_LOWER_H

#include "tree/program.h"

/* Where a loop could see errno or the floating-point environment, keeps its math as it is written.
 */
void keep_math_observable(Program *program);

/* Whether it reads or sets the floating-point flags or modes. */
bool sees_environment(const Loop *loop);

/* Rewrites complex arithmetic, integer division, case ranges and the updates that C++ lacks. */
void lower_arithmetic(Symbol *symbol);

/* Rewrites the declarations and temporaries whose lifetimes C++, or lanes, would see otherwise. */
void lower_scopes(Symbol *symbol);

/* For a function that asks for it by an attribute or a pragma: see wrap_signed_arithmetic. */
void wrap_if_asked(Symbol *symbol);

/* Makes a gufunc take any byte but 0 in a block of bools, or in a bool of a struct, for true. */
void tidy_bools(Program *program);

/* -fwrapv for nvcc, which lacks it. It comes after the passes that look for counters and sums in
 * the form that they were written in. */
void wrap_signed_arithmetic(Program *program);

/* Takes out of the GPU's tables the pointers that their initialisers cannot hold. */
void link_tables(Program *program);

/* Finds the host's functions in which the C compiler could fuse a product with a sum. */
void guard_products(Program *program);

/* scopes.c: an expression that gives `object` the value of `initialiser`. */
Node *initialise_later(Node *object, Node *initialiser);

/* bools.c */
bool holds_bool(const Type *type);

/* The byte at a place that holds a bool. It may reuse the node. */
Node *byte_of(Node *place);

/* tidy_records.c: `record tidy(const record *)`, which gives a copy in which each true bool is 1.
 */
Symbol *make_tidy_loader(const Type *record, Loc loc);

/* Has the loop's function start by making that so of an operand that it takes as words. */
void tidy_records_first(Loop *loop, Operand words, const Type *record);

/* pieces.c */
void cut_long_functions(Program *program);

/* modes.c */
void specialise_modes(Program *program);

#endif
