/* Goes backwards through the function, again and again until no loop has more to learn. */
#include "analysis/liveness.h"

typedef struct Finder {
    Liveness *liveness;
    int words; /* in a set */
    bool has_changed;
} Finder;

int number_of(const Liveness *liveness, const Symbol *symbol)
{
    const int *number = map_at(&liveness->numbers, symbol);
    return number ? *number : -1;
}

Variables live_before(const Liveness *liveness, const Node *block)
{
    return map_at(&liveness->before, block);
}

Variables live_after(const Liveness *liveness, const Node *statement)
{
    return map_at(&liveness->after, statement);
}

Variables live_at_label(const Liveness *liveness, const char *label)
{
    return map_at(&liveness->at_labels, label);
}

/* Adds `more` to `set`, and says whether that changed it. */
static bool unite(const Finder *f, uint64_t *set, Variables more)
{
    bool grew = false;

    for (int i = 0; i < f->words; i++) {
        grew |= (more[i] & ~set[i]) != 0;
        set[i] |= more[i];
    }
    return grew;
}

/* The set that `map` has for `key`, which starts empty. */
static uint64_t *set_in(const Finder *f, Map *map, const void *key)
{
    if (!map_at(map, key))
        map_set(map, key, NEW_ARRAY(uint64_t, f->words));
    return map_at(map, key);
}

static void replace(const Finder *f, uint64_t *set, Variables other)
{
    memcpy(set, other, (size_t)f->words * sizeof *set);
}

static void add_reads(const Finder *f, const Node *node, uint64_t *live)
{
    int number = node->kind == N_SYMBOL ? number_of(f->liveness, node->symbol) : -1;

    if (number >= 0)
        live[number / 64] |= UINT64_C(1) << number % 64;
    EACH(kid, node->kids)
        if (kid)
            add_reads(f, kid, live);
}

static void step_over_write(const Finder *f, const Node *target, uint64_t *live)
{
    const Node *whole = target->kind == N_PART ? ARRAY(target) : target;
    int number = whole->kind == N_SYMBOL ? number_of(f->liveness, whole->symbol) : -1;

    if (number >= 0)
        live[number / 64] &= ~(UINT64_C(1) << number % 64);
    else
        add_reads(f, target, live);
}

/* Whether it is where a call in vectors puts its result. */
static bool takes_result(const Node *node, int kid)
{
    const Symbol *callee = node->kind == N_CALL && kid > 0 ? callee_of(node) : NULL;

    if (callee && callee->scalar)
        return callee->params.items[kid - 1]->is_result;
    return kid == 0 && (node->kind == N_ASSIGN || node->kind == N_VECTOR_MATH);
}

static void step_over(const Finder *f, const Node *node, uint64_t *live)
{
    EACH(kid, node->kids)
        if (takes_result(node, kid_at))
            step_over_write(f, kid, live);
    EACH(kid, node->kids)
        if (kid && !takes_result(node, kid_at))
            add_reads(f, kid, live);
}

/* Changes `live` from what it is after a statement to what it is before. */
static void step_back(Finder *f, const Node *node, uint64_t *live)
{
    Liveness *all = f->liveness;

    if (node->kind == N_IF || node->kind == N_REGION)
        unite(f, set_in(f, &all->after, node), live);
    switch (node->kind) {
    case N_BLOCK:
        for (int i = node->kids.count - 1; i >= 0; i--)
            step_back(f, KID(node, i), live);
        f->has_changed |= unite(f, set_in(f, &all->before, node), live);
        break;
    case N_IF:
        step_back(f, THEN(node), live);
        unite(f, set_in(f, &all->before, THEN(node)), live);
        replace(f, live, live_after(all, node));
        if (ELSE(node))
            step_back(f, ELSE(node), live);
        unite(f, live, live_before(all, THEN(node)));
        add_reads(f, CONDITION(node), live);
        break;
    case N_LOOP:
        replace(f, live, set_in(f, &all->before, BODY(node)));
        step_back(f, BODY(node), live);
        break;
    case N_REGION:
        map_set(&all->at_labels, node->text, set_in(f, &all->after, node));
        step_back(f, BODY(node), live);
        break;
    case N_GOTO:
        replace(f, live, live_at_label(all, node->text));
        break;
    case N_EACH_PART:
        step_back(f, BODY(node), live);
        break;
    default:
        step_over(f, node, live);
    }
}

Liveness find_liveness(const Node *body, Symbols locals)
{
    Liveness liveness = {0};

    EACH(local, locals) {
        if (local->is_in_memory)
            continue;
        int *number = NEW(int);
        *number = liveness.variables.count;
        map_set(&liveness.numbers, local, number);
        PUSH(liveness.variables, local);
    }
    Finder f = {&liveness, liveness.variables.count / 64 + 1, true};
    while (f.has_changed) {
        f.has_changed = false;
        step_back(&f, body, NEW_ARRAY(uint64_t, f.words));
    }
    return liveness;
}
