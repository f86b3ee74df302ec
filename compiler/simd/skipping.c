/* Where vector code looks whether any lane is running, so as to skip ahead if none is. A test that
 * often goes the other way than the processor guessed costs more than a little idle work. */
#include "analysis/cost.h"
#include "simd/vectoriser.h"
#include "tree/effects.h"
#include "tree/tuning.h"

/* With no lane running, the uniform variables may have values that the code does not expect. */
static bool needs_a_lane(const Vectoriser *v, const Node *node)
{
    if (node->kind == N_CALL || node->kind == N_LOOP)
        return true;
    if (node->kind == N_INDEX || node->kind == N_UNARY || node->kind == N_BINARY ||
        node->kind == N_CAST || node->kind == N_BUILTIN) {
        Effects own = own_effects(node);
        bool is_vector = own & EFFECT_READS && node->kind != N_BUILTIN
                             ? form_of_address(&v->uniformity, node).spread == VARYING
                             : form_of(&v->uniformity, node).spread == VARYING;
        if (own & (EFFECT_READS | EFFECT_UNDEFINED | EFFECT_COSTLY) && !is_vector)
            return true;
    }
    EACH(kid, node->kids)
        if (kid && kid->type && needs_a_lane(v, kid))
            return true;
    return false;
}

enum { LONG = WORTH_SKIPPING_CYCLES + 1 };

/* Of what would be run before the next test; LONG at most. A long arm that only some lanes take has
 * a test of its own. */
static int idle_cycles(const Vectoriser *v, const Node *node)
{
    bool has_own_tests = node->kind == N_IF && map_at(&v->uniformity.divergent, node);
    int64_t cycles = own_cycles(node) + is_place(node);

    if (node->kind == N_CALL || node->kind == N_LOOP ||
        (node->kind == N_BUILTIN && !has_vector_form(node)))
        return LONG;
    for (int i = 0; cycles < LONG && i < node->kids.count; i++) {
        int own = KID(node, i) ? idle_cycles(v, KID(node, i)) : 0;
        cycles += has_own_tests && i > 0 && own == LONG ? 0 : own;
    }
    return cycles < LONG ? (int)cycles : LONG;
}

bool is_exit(const Node *node)
{
    return node->kind == N_IF && ELSE(node)->kids.count == 0 && THEN(node)->kids.count == 1 &&
           KID(THEN(node), 0)->kind == N_GOTO;
}

/* A loop must test at some point, and so does it at once. Elsewhere we look as far ahead as the
 * next statement that lanes may leave by, since the question comes up again after that. */
static bool is_worth_skipping(const Vectoriser *v, const Node *block, int first)
{
    int cycles = 0;

    if (v->frame->node->kind == N_LOOP && !is_exit(KID(block, first)))
        return true;
    for (int i = first; cycles < LONG && i < block->kids.count; i++) {
        cycles += idle_cycles(v, KID(block, i));
        if (KID(block, i)->kind == N_IF && map_at(&v->uniformity.losing, KID(block, i)))
            break;
    }
    return cycles >= LONG;
}

bool should_look(const Vectoriser *v, const Node *block, int next)
{
    return v->running == MAYBE_NONE &&
           (needs_a_lane(v, KID(block, next)) || is_worth_skipping(v, block, next));
}
