/* Which variables a piece of code changes, and which memory it reads and writes. An address is a
 * variable and a polynomial of bytes, which is enough to tell a[i][j] from a[i - 1][j]. */
#ifndef PASSES_ACCESS_H
#define PASSES_ACCESS_H

#include "passes/passes.h"

/* Sets of variables */

bool has_symbol(Symbols symbols, const Symbol *symbol);
void add_symbol(Symbols *symbols, Symbol *symbol);

/* The local that `object` is, or is a field of; NULL if it is reached through a pointer. */
Symbol *variable_of(const Node *object);

/* The local whose address `node` takes, or NULL. */
Symbol *exposed_by(const Node *node);

/* Whether it is an update of memory, and not of a variable. */
bool is_store(const Node *node);

Symbols declared_in(const Node *node);

/* Those that are assigned, and those whose address is taken. */
Symbols assigned_in(const Node *node);
Symbols exposed_in(const Node *node);

int mentions(const Node *node, const Symbol *symbol);

/* Polynomials */

typedef struct Term {
    int64_t coefficient;
    Symbols factors;
} Term;

typedef LIST(Term) Sum;

Sum constant_sum(int64_t value);
Sum variable_sum(Symbol *variable);
Sum difference(Sum a, Sum b);
Sum product(Sum a, Sum b);
bool same_sum(Sum a, Sum b);

/* What `variable` is multiplied by in `sum`. */
Sum coefficient_of(Sum sum, const Symbol *variable);

/* Addresses */

/* What is known of the variables around some region of a function. */
typedef struct Scope {
    Symbols varying; /* they change within the region, or belong to it */
    Map definitions; /* of those that only name a value */
    Map opaque;      /* variables that stand for the values that are no polynomials */
} Scope;

Scope scope_of(const Symbol *function, const Node *region);

/* False if `node` changes within the region in a way that no polynomial describes. */
bool as_sum(Scope *scope, const Node *node, Sum *sum);

typedef struct Access {
    Node *node;
    Symbol *base;  /* a pointer, or an object; NULL if it is unknown */
    bool is_known; /* `bytes` is */
    Sum bytes;
    bool writes;
    bool is_lent; /* to a call, which may reach beyond it */
} Access;

typedef LIST(Access) Accesses;

/* Every access to memory in `node`. Plain variables are not memory. */
Accesses accesses_in(Scope *scope, Node *node);

/* Whether a call could write through argument i. */
bool writes_argument(const Node *call, int i);

/* A loop that counts */

typedef struct Count {
    Symbol *counter;
    Node *start, *bound, *step; /* a constant step is positive */
    bool is_declared;           /* by the loop */
    bool goes_down;
    bool includes_bound, ends_on_bound; /* the test is <= or >=; it is != */
} Count;

/* Whether `loop` is `for (i = start; i < bound; i += step)` or its like, with a header that its
 * body leaves alone. */
bool read_count(const Node *loop, Count *count);

#endif
