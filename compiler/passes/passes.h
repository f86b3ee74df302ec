/* The passes, in the order in which they run. Those that take a Diag report every fault they find.
 */
#ifndef PASSES_PASSES_H
#define PASSES_PASSES_H

#include "base/diag.h"
#include "tree/program.h"

/* Makes one of the definitions that came out the same under several bindings, or in several files.
 */
void merge_duplicates(Program *program);

/* Finds what may be done to each object, and through each pointer. */
void analyse_uses(Program *program);

/* Reads each loop's operands off its prototype. */
void find_operands(Program *program, Diag *diag);

/* Groups the loops into ufuncs, and settles which of the `targets` each is built for. */
void group_loops(Program *program, unsigned targets, Diag *diag);

/* Refuses what a ufunc reaches but its targets cannot run, and notes the effects of the rest. */
void check_reach(Program *program, Diag *diag);

void warn_of_widening(const Program *program, Diag *diag);

/* Lets code that has mutable state work on the program's own objects. */
void share_state(Program *program, Diag *diag);

/* Where a loop could see errno or the floating-point environment, keeps its math as it is written.
 */
void keep_math_observable(Program *program);

/* Rewrites complex arithmetic, integer division, case ranges and the updates that C++ lacks. */
void lower_arithmetic(Symbol *symbol);

/* Rewrites the declarations and compound literals whose lifetimes C++ sees otherwise. */
void lower_scopes(Symbol *function);

/* Makes a gufunc take any byte but 0 in a block of bools for true. */
void tidy_bools(Program *program);

/* Estimates a loop's cost and chooses how it runs on the CPU. */
void choose_strategy(Loop *loop);

/* Makes the variants of a gufunc's function, and finds which outputs need zeroing. */
void specialise_gufunc(Loop *loop, unsigned targets, Diag *diag);

/* All of the above. False if the program has a fault. */
bool run_passes(Program *program, unsigned targets, Diag *diag);

/* What the passes share */

/* Whether an array bound, or the annotation's signature, names an integer parameter. */
bool is_size_parameter(const Loop *loop, int param, const char *name);

/* Adds to the exports the constructors and destructors that concern the loops' state, and returns
 * them. */
Symbols find_constructors(Program *program, Diag *diag);

/* Once it is known what is shared with the program: exports what runs them. */
void start_constructors(Program *program, Symbols constructors);

/* Where a parameter is declared. */
Loc param_loc(const Loop *loop, int i);

/* Holds a function to what its prototype promises of a pointer. */
void check_pointer(const Loop *loop, Operand operand, Diag *diag);

/* Once a loop has its operands. */
void find_signature(Loop *loop, Diag *diag);

/* Whether a gufunc provably stores to all of an output before it reads any. */
bool is_overwritten(const Loop *loop, Operand operand);

void warn_of_unmarked(const Loop *loop, Diag *diag);

/* Whether a function, or one that it calls by name, has a local array of variable length. */
bool needs_scratch(Symbol *function);

/* After analyse_uses: whether a global can differ from its initialiser. */
bool is_mutable(const Symbol *global);

/* How many bytes a call of the C library reaches through its kid `i`, a pointer; 0 if unknown. */
int64_t library_extent(const Node *call, int i);

/* Whether a node stands for, or has the type of, something that we cannot represent. */
bool is_unsupported(const Node *node);

/* The value that an update stores, as an expression of the target's old value `old`. */
Node *updated_value(const Node *update, Node *old);

/* An expression that gives `object` the value of `initialiser`. */
Node *initialise_later(Node *object, Node *initialiser);

/* The loops' functions and identities, and the exports. */
Symbols roots_of(const Program *program);

#endif
