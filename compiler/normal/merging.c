/* Vectors run both arms of an `if`, each for some of the lanes. Where both call the same costly
 * function, one call can serve them all.
 *
 *     if (x < 0)                        taken = x < 0;
 *         y = -series(-x);              if (taken) argument = -x; else argument = x;
 *     else                        =>    merged = series(argument);
 *         y = series(x);                if (taken) y = -merged; else y = merged;
 */
#include "analysis/cost.h"
#include "normal/normaliser.h"
#include "tree/tuning.h"

/* The statements of an arm, and the position of the call among them. */
typedef struct Arm {
    Nodes statements;
    int call_at;
} Arm;

static Node *call_in(Node *statement)
{
    Node *call = statement->kind == N_ASSIGN ? VALUE(statement) : statement;

    return call->kind == N_CALL && callee_of(call) ? call : NULL;
}

/* Whether two arguments are the same variable, whole number or address of an object. */
static bool is_same(const Node *a, const Node *b)
{
    if (a->kind != b->kind || !same_type(a->type, b->type))
        return false;
    if (a->kind == N_SYMBOL)
        return a->symbol == b->symbol;
    if (a->kind == N_INT)
        return a->integer == b->integer;
    return (a->kind == N_CAST || (is_unary(a, OP_ADDRESS) && is_unary(b, OP_ADDRESS))) &&
           is_same(OPERAND(a), OPERAND(b));
}

/* An argument that differs will vary between the lanes. That costs little for a computed real, but
 * a constant, a count or a pointer would have kept some of the callee scalar. */
static bool may_differ(const Node *argument)
{
    return argument->type->kind == TY_FLOAT && !is_constant(argument);
}

static bool can_merge(const Node *a, const Node *b)
{
    if (!a || !b || callee_of(a) != callee_of(b) || obstacle_to_normal_form(callee_of(a)) ||
        (a->type->kind != TY_VOID && !fits_a_variable(a->type)))
        return false;
    for (int i = 1; i < a->kids.count; i++) {
        const Node *x = KID(a, i), *y = KID(b, i);
        if (!is_same(x, y) && !(may_differ(x) && may_differ(y) && fits_a_variable(x->type)))
            return false;
    }
    return estimate_function(callee_of(a)).cycles >= WORTH_MERGING_CYCLES;
}

static bool find_pair(Arm *yes, Arm *no)
{
    EACH(first, yes->statements)
        for (int i = 0; call_in(first) && i < no->statements.count; i++)
            if (can_merge(call_in(first), call_in(no->statements.items[i]))) {
                yes->call_at = first_at;
                no->call_at = i;
                return true;
            }
    return false;
}

static Node *block_of(Nodes statements, int first, int end, Loc loc)
{
    Node *block = make_leaf(N_BLOCK, NULL, loc);

    for (int i = first; i < end; i++)
        PUSH(block->kids, statements.items[i]);
    return block;
}

/* Adds the statements that take the place of `choice`, but returns the last of them. */
static Node *merge(Normaliser *n, const Node *choice, const Arm arms[2])
{
    Loc loc = choice->loc;
    Node *taken = snapshot(n, "taken", convert(CONDITION(choice), &bool_type));
    Node *calls[2], *before[2], *after[2];

    for (int k = 0; k < 2; k++) {
        calls[k] = call_in(arms[k].statements.items[arms[k].call_at]);
        before[k] = block_of(arms[k].statements, 0, arms[k].call_at, loc);
        after[k] = block_of(arms[k].statements, arms[k].call_at, arms[k].statements.count, loc);
    }
    Node *call = copy_tree(calls[0]);
    for (int i = 1; i < call->kids.count; i++) {
        if (is_same(KID(calls[0], i), KID(calls[1], i)))
            continue;
        Symbol *argument = new_local(n, "argument", unqualified(KID(call, i)->type), loc);
        for (int k = 0; k < 2; k++)
            PUSH(before[k]->kids, make_assignment(refer_to(argument), KID(calls[k], i)));
        KID(call, i) = refer_to(argument);
    }
    add(n, make_node(N_IF, NULL, loc, copy_tree(taken), before[0], before[1]));

    Symbol *result = call->type->kind == TY_VOID ? NULL : new_local(n, "merged", call->type, loc);
    add(n, result ? make_assignment(refer_to(result), call) : call);
    for (int k = 0; k < 2; k++) {
        if (KID(after[k], 0)->kind == N_ASSIGN)
            VALUE(KID(after[k], 0)) = refer_to(result);
        else
            after[k] = block_of(after[k]->kids, 1, after[k]->kids.count, loc);
    }
    return make_node(N_IF, NULL, loc, taken, after[0], after[1]);
}

static bool ends_in_jump(const Node *block)
{
    return block->kids.count > 0 && KID(block, block->kids.count - 1)->kind == N_GOTO;
}

/* If one arm of the `if` at `at` jumps away, what follows the `if` belongs to the other. */
static void merge_at(Normaliser *n, Node *block, int at)
{
    const Node *choice = KID(block, at);
    Nodes old = block->kids;
    Arm arms[2] = {0};
    int rest = at + 1;

    for (int k = 0; k < 2; k++) {
        const Node *own = k ? ELSE(choice) : THEN(choice), *other = k ? THEN(choice) : ELSE(choice);
        EACH(statement, own->kids)
            PUSH(arms[k].statements, statement);
        while (ends_in_jump(other) && !ends_in_jump(own) && rest < old.count)
            PUSH(arms[k].statements, old.items[rest++]);
    }
    if (!find_pair(&arms[0], &arms[1]))
        return;

    Node *outer = n->block;
    n->block = block_of(old, 0, at, block->loc);
    add(n, merge(n, choice, arms));
    int last = n->block->kids.count - 1;
    while (rest < old.count)
        add(n, old.items[rest++]);
    block->kids = close_block(n, outer)->kids;
    merge_at(n, block, last);
}

static bool is_call(const Node *node)
{
    return node->kind == N_CALL;
}

/* From the inside out and from the end, so that a merged call can be merged again. */
static void merge_within(Normaliser *n, Node *node)
{
    for (int i = node && !node->type ? node->kids.count - 1 : -1; i >= 0; i--) {
        merge_within(n, KID(node, i));
        if (node->kind == N_BLOCK && KID(node, i)->kind == N_IF && find_node(KID(node, i), is_call))
            merge_at(n, node, i);
    }
}

void merge_calls(Normaliser *n)
{
    merge_within(n, n->block);
}
