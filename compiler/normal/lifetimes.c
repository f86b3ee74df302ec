/* Gives a variable that is used for several things a name for each. One of them may then be the
 * same for all lanes while another is not.
 *
 *     for (i = 0; i < 9; i++) ...;           for (i = 0; i < 9; i++) ...;
 *     i = (int)x;                     =>     i_2 = (int)x;
 *
 * Each assignment starts a lifetime. Two are one where both can reach the same use. A lifetime that
 * only copies a parameter takes the parameter's name. */
#include "analysis/liveness.h"
#include "normal/normaliser.h"

typedef struct Lifetime {
    struct Lifetime *joined; /* the one that it has become a part of */
    Symbol *variable;        /* NULL until it has a name */
} Lifetime;

/* For each variable by its number, the lifetime that it is in. NULL where control cannot be. */
typedef Lifetime **State;

typedef struct Splitter {
    Liveness liveness;
    Map at_ends;   /* a region's label -> the State of the jumps to it so far */
    Map lifetimes; /* each N_SYMBOL of a variable -> its lifetime */
} Splitter;

static Lifetime *root_of(Lifetime *lifetime)
{
    while (lifetime->joined)
        lifetime = lifetime->joined;
    return lifetime;
}

static State copy_state(const Splitter *s, State state)
{
    size_t count = (size_t)s->liveness.variables.count;

    return state ? memcpy(NEW_ARRAY(Lifetime *, count + 1), state, count * sizeof *state) : NULL;
}

/* Where two ways meet, and these variables are live. */
static State join_states(const Splitter *s, State a, State b, Variables live)
{
    for (int i = 0; a && b && i < s->liveness.variables.count; i++) {
        if (a[i] == b[i] || !has_number(live, i))
            continue;
        Lifetime *one = root_of(a[i]), *other = root_of(b[i]);
        if (one == other)
            continue;
        other->joined = one;
        one->variable = NULL; /* it is more than a copy of a parameter */
    }
    return a ? a : b;
}

static void note_uses(Splitter *s, const Node *node, State state)
{
    int number = node->kind == N_SYMBOL ? number_of(&s->liveness, node->symbol) : -1;

    if (number >= 0)
        map_set(&s->lifetimes, node, state[number]);
    EACH(kid, node->kids)
        if (kid)
            note_uses(s, kid, state);
}

static void follow_assignment(Splitter *s, Symbols params, const Node *node, State state)
{
    const Node *target = TARGET(node), *value = VALUE(node);
    int number = target->kind == N_SYMBOL ? number_of(&s->liveness, target->symbol) : -1;

    note_uses(s, value, state);
    if (number >= 0) {
        bool copies_param = value->kind == N_SYMBOL && has_symbol(params, value->symbol) &&
                            !target->type->is_volatile;
        state[number] = NEW(Lifetime);
        state[number]->variable = copies_param ? value->symbol : NULL;
    }
    note_uses(s, target, state);
}

/* Takes the state before `node`, which it may change, and returns that after it. */
static State follow(Splitter *s, Symbols params, Node *node, State state)
{
    State other;

    switch (node->kind) {
    case N_BLOCK:
        EACH(statement, node->kids) {
            if (state)
                state = follow(s, params, statement, state);
            else
                node->kids.count = statement_at; /* control cannot get to the rest */
        }
        return state;
    case N_IF:
        note_uses(s, CONDITION(node), state);
        other = follow(s, params, THEN(node), copy_state(s, state));
        return join_states(s, follow(s, params, ELSE(node), state), other,
                           live_after(&s->liveness, node));
    case N_LOOP:
        other = follow(s, params, BODY(node), copy_state(s, state));
        join_states(s, state, other, live_before(&s->liveness, BODY(node)));
        return NULL;
    case N_REGION:
        map_set(&s->at_ends, node->text, NULL);
        other = follow(s, params, BODY(node), state);
        return join_states(s, other, map_at(&s->at_ends, node->text),
                           live_after(&s->liveness, node));
    case N_GOTO:
        map_set(&s->at_ends, node->text,
                join_states(s, map_at(&s->at_ends, node->text), state,
                            live_at_label(&s->liveness, node->text)));
        return NULL;
    case N_ASSIGN:
        follow_assignment(s, params, node, state);
        return state;
    default:
        note_uses(s, node, state);
        return state;
    }
}

static bool copies_itself(const Node *node)
{
    return node->kind == N_ASSIGN && TARGET(node)->kind == N_SYMBOL &&
           VALUE(node)->kind == N_SYMBOL && TARGET(node)->symbol == VALUE(node)->symbol;
}

static void rename_within(Normaliser *n, const Splitter *s, Node *node)
{
    Lifetime *lifetime = map_at(&s->lifetimes, node);
    int kept = 0;

    if (lifetime) {
        lifetime = root_of(lifetime);
        if (!lifetime->variable)
            lifetime->variable =
                new_local(n, node->symbol->name, node->symbol->type, node->symbol->loc);
        node->symbol = lifetime->variable;
    }
    EACH(kid, node->kids) {
        if (kid)
            rename_within(n, s, kid);
        if (!kid || !copies_itself(kid))
            KID(node, kept++) = kid;
    }
    node->kids.count = kept;
}

void split_lifetimes(Normaliser *n, Symbols params)
{
    Splitter s = {.liveness = find_liveness(n->block, n->locals)};
    State state = NEW_ARRAY(Lifetime *, s.liveness.variables.count + 1);

    for (int i = 0; i < s.liveness.variables.count; i++)
        state[i] = NEW(Lifetime);
    follow(&s, params, n->block, state);
    rename_within(n, &s, n->block);
}
