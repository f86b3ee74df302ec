/* The parts of find_overreach, which runs a function as far as its values are known. */
#ifndef ANALYSIS_FOLLOWER_H
#define ANALYSIS_FOLLOWER_H

#include "analysis/extents.h"
#include "analysis/known.h"

enum {
    MAX_CALLS = 2000,
    MAX_STEPS = 20000, /* after so many nodes, or half of the calls, a loop is looked at once */
};

/* Where the jumps in a function lead. */
typedef struct Jumps {
    Knowledge *broken, *continued, *returned;
    const Knowledge *switched; /* at the start of a `switch` whose value is not known */
    Known *result;
} Jumps;

typedef struct Follower {
    int64_t size;   /* of the element, */
    Known contents; /* and what reading it gives */
    Knowledge now;
    Jumps jumps;
    Map fixed;   /* the variables that never change -> what is Known of them */
    Map exposed; /* the functions that have been entered, and the locals with an address in them */
    Symbols chain;
    int calls, steps, traced_tests;
    Overreach found;
} Follower;

/* extents.c: expressions */
Known follow_value(Follower *f, const Node *node);

/* follow_memory.c */

/* Blames `node` if so many bytes at `address` go beyond the element. */
void note_reach(Follower *f, const Node *node, Known address, int64_t bytes);

/* `is_used` if the place is read or written, and not only pointed to. */
Known follow_place(Follower *f, const Node *place, bool is_used);
Known follow_load(Follower *f, const Node *place, Known address);
void follow_store(Follower *f, const Node *place, Known address, Known value);
void follow_definition(Follower *f, const Symbol *variable, Known value);
Known follow_initialiser(Follower *f, const Node *list);

/* Anything may have been written through `address`; or by code that was given no address. */
void forget_through(Follower *f, Known address);
void forget_escaped(Follower *f);

/* Whether code that has `value` could get to the element. */
bool leads_to_element(const Follower *f, Known value);
void note_exposed(Follower *f, const Symbol *function);

/* follow_calls.c */
Known follow_call(Follower *f, const Node *call);
Known follow_function(Follower *f, const Symbol *function);

/* follow_statements.c */
void follow(Follower *f, const Node *statement);

/* A condition as a NUMBER, as a TRUTH that may still come out either way, or as NOTHING. */
Known follow_test(Follower *f, const Node *condition);

/* Goes on by one of the ways from a test. */
void take_branch(Follower *f, Known test);

/* An `if` or a `?:` */
Known follow_choice(Follower *f, const Node *choice);

#endif
