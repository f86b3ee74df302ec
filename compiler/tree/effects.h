/* What evaluating code can do, besides giving a value. Every pass that moves, drops or repeats code
 * asks here. It is in tree/ because the front end needs it too. */
#ifndef TREE_EFFECTS_H
#define TREE_EFFECTS_H

#include "tree/node.h"

typedef enum Effects {
    EFFECT_READS = 1 << 0,      /* memory, through a pointer */
    EFFECT_ASSIGNS = 1 << 1,    /* a local, or a field of one, by its name */
    EFFECT_STORES = 1 << 2,     /* to any other memory */
    EFFECT_CALLS = 1 << 3,      /* a function of the user's, which may do anything */
    EFFECT_LENDS = 1 << 4,      /* hands a call a pointer, by which it could change a variable */
    EFFECT_VISIBLE = 1 << 5,    /* prints, stops, or must be done by every thread of a team */
    EFFECT_VOLATILE = 1 << 6,   /* touches a volatile object */
    EFFECT_ALLOCATES = 1 << 7,  /* a local array of variable length */
    EFFECT_STATEMENTS = 1 << 8, /* holds statements, which may jump */
    EFFECT_UNDEFINED = 1 << 9,  /* has no meaning for some operands, as when a sum overflows */
    EFFECT_COSTLY = 1 << 10,    /* takes far longer than arithmetic */

    /* What remains once it is done */
    EFFECTS_LASTING = EFFECT_ASSIGNS | EFFECT_STORES | EFFECT_CALLS | EFFECT_VISIBLE,
} Effects;

/* Of the node alone, and of it with all that is in it. */
Effects own_effects(const Node *node);
Effects effects_of(const Node *node);

/* Whether it may be neither dropped nor repeated. */
static inline bool has_effects(const Node *node)
{
    return effects_of(node) & (EFFECTS_LASTING | EFFECT_VOLATILE | EFFECT_STATEMENTS);
}

/* Whether it may be evaluated where C would skip it, with any values in its variables. */
static inline bool is_harmless(const Node *node)
{
    return effects_of(node) == 0;
}

/* In a normal form: whether it is a call that must be a statement, or all of the value of one. */
bool stands_alone(const Node *node);

/* The local that `object` is, or is a field of; NULL if it is reached through a pointer. */
Symbol *variable_of(const Node *object);

#endif
