/* What the files that rewrite a function for a team share. team.c has the idea. */
#ifndef GPU_TEAMWORK_H
#define GPU_TEAMWORK_H

#include "gpu/team.h"

typedef struct Builder {
    Specialiser *specialiser;
    Symbol *function;
    Symbol *team;    /* the variable that has the number of its threads */
    bool is_subteam; /* it is the part of a team that runs one iteration of an outer loop */
    bool shares, failed;
} Builder;

static inline bool can_share(const Builder *b, Node *loop, Partition *partition)
{
    return is_marked(loop) && !partition_for_team(b->function, loop, partition) &&
           !(b->is_subteam && partition->arrays.count > 0);
}

/* A function of support/team.h, on the team and perhaps on the bytes of a variable. */
static inline Node *team_call(const Builder *b, Helper helper, Symbol *variable)
{
    Node *call = make_helper(helper, &void_type, b->team->loc, refer_to(b->team));

    if (variable) {
        PUSH(call->kids, convert(make_address(refer_to(variable)), pointer_to(&void_type)));
        PUSH(call->kids, make_number(&size_type, variable->type->size, variable->loc));
    }
    return call;
}

/* One that gives a number. */
static inline Node *team_number(const Builder *b, Helper helper)
{
    return make_helper(helper, b->team->type, b->team->loc, refer_to(b->team));
}

/* `if (rank op 0) then` */
static inline Node *if_rank(const Builder *b, Op op, Node *then)
{
    Node *test = make_binary(op, &int_type, team_number(b, HELP_TEAM_RANK),
                             make_number(b->team->type, 0, then->loc));
    return make_node(N_IF, NULL, then->loc, test, then, NULL);
}

/* `for (e = rank; e < end; e += team) statement` */
static inline Node *for_each_number(const Builder *b, Symbol *e, Node *end, Node *statement)
{
    return make_node(N_LOOP, NULL, e->loc,
                     make_declaration(e, convert(team_number(b, HELP_TEAM_RANK), &long_type)),
                     make_binary(OP_LESS, &int_type, refer_to(e), end),
                     make_update(OP_ADD, refer_to(e), convert(refer_to(b->team), &long_type)),
                     statement);
}

/* Declares a variable at the end of `block`. */
static inline Symbol *snapshot(const char *name, Node *value, Node *block)
{
    Symbol *variable = make_local(name, unqualified(value->type), block->loc);

    PUSH(block->kids, make_declaration(variable, value));
    return variable;
}

/* team.c */

/* A statement as every thread of the team runs it. */
Node *for_team(Builder *b, Node *node);

/* Whether the team shares any of it. */
bool has_teamwork(const Builder *b, Node *node);

/* homes.c: moves to the scratch those locals that one thread could write for the others. */
void move_locals(const Builder *b);

/* nests.c: marks and collapses the loops inside those that are shared. `has_own_blocks` says that
 * the function's pointers are the gufunc's blocks, which overlap nothing. */
void mark_nests(const Builder *b, bool has_own_blocks);

/* dealing.c: what takes the place of a loop that can be shared. */
Node *share(Builder *b, Node *loop, Partition *partition);

/* array_totals.c */

/* How the arrays that a loop reduces are copied. */
typedef struct ArrayTotals {
    Symbol *copies; /* how many threads have their own, if any may; they alone run the loop */
    Node *closing;  /* a block, for after the loop */
} ArrayTotals;

/* Adds to `block` what comes before the loop, and changes the loop's body to update copies. */
ArrayTotals copy_arrays(const Builder *b, Partition *partition, Symbol *trips, Node *block);

/* barriers.c: the kernel itself has one before it calls the gufunc's function, and one after. */
void drop_outer_barriers(Node *body);

#endif
