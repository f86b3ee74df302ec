/* A helper gets a vector form for each way in which it is called, but two ways may come to the same
 * code: it may make no use of knowing that an argument is an invariant, say. Their callers then all
 * get the first. */
#include "simd/twins.h"

/* Pairs the locals and the labels of one function with those of the other. */
typedef struct Pairing {
    Map forth, back;
} Pairing;

static bool pair(Pairing *p, const void *a, const void *b)
{
    if (!map_at(&p->forth, a) && !map_at(&p->back, b)) {
        map_set(&p->forth, a, (void *)b);
        map_set(&p->back, b, (void *)a);
    }
    return map_at(&p->forth, a) == b;
}

static bool are_one_type(const Type *a, const Type *b)
{
    return a == b || (a && b && same_type(a, b) && a->is_volatile == b->is_volatile);
}

static bool are_twin_symbols(Pairing *p, const Symbol *a, const Symbol *b)
{
    if (a->kind != SYM_LOCAL || b->kind != SYM_LOCAL)
        return a == b;
    if (a->is_given || b->is_given)
        return a->is_given == b->is_given && equal(a->name, b->name);
    return a->has_parts == b->has_parts && a->align == b->align && are_one_type(a->type, b->type) &&
           pair(p, a, b);
}

static bool have_twin_texts(Pairing *p, const Node *a, const Node *b)
{
    if (!a->text || !b->text || a->kind == N_STRING)
        return a->text == b->text;
    bool is_label = a->kind == N_GOTO || a->kind == N_LABEL || a->kind == N_REGION;
    return equal(a->text, b->text) && (!is_label || pair(p, a->text, b->text));
}

static bool are_twin_trees(Pairing *p, const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->op != b->op || a->helper != b->helper ||
        a->is_scopeless != b->is_scopeless || a->kids.count != b->kids.count ||
        !are_one_type(a->type, b->type) || !are_one_type(a->element, b->element) ||
        !are_one_type(a->other_element, b->other_element) || !have_twin_texts(p, a, b))
        return false;
    bool has_symbol = a->kind == N_SYMBOL || a->kind == N_DECLARE;
    /* The integer has the bits of whatever else is there. */
    if (has_symbol ? !are_twin_symbols(p, a->symbol, b->symbol) : a->integer != b->integer)
        return false;
    EACH(kid, a->kids)
        if (!are_twin_trees(p, kid, KID(b, kid_at)))
            return false;
    return true;
}

static bool are_twins(const Symbol *a, const Symbol *b)
{
    Pairing p = {0};

    if (a->params.count != b->params.count)
        return false;
    EACH(param, a->params)
        if (!are_twin_symbols(&p, param, b->params.items[param_at]))
            return false;
    return are_twin_trees(&p, a->body, b->body);
}

static void call_first_twin(Node *node, void *firsts)
{
    if (node->kind == N_SYMBOL && map_at(firsts, node->symbol))
        node->symbol = map_at(firsts, node->symbol);
}

/* `known` has the different forms so far, by the function that they were made from. */
static Symbol *earlier_twin(Map *known, Symbol *form)
{
    Symbols *others = map_at(known, form->scalar);

    if (!others)
        map_set(known, form->scalar, others = NEW(Symbols));
    EACH(other, *others)
        if (are_twins(other, form))
            return other;
    PUSH(*others, form);
    return NULL;
}

void merge_twins(Program *program)
{
    Symbols callees_first = reachable(program->host_roots);
    Map known = {0}, firsts = {0};

    EACH(symbol, callees_first) {
        if (!symbol->scalar)
            continue;
        walk(symbol->body, call_first_twin, &firsts);
        if (!symbol->shape.bits)
            map_set(&firsts, symbol, earlier_twin(&known, symbol));
    }
}
