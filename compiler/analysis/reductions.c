#include "analysis/reductions.h"

/* What a new value may be made of, besides an operator. */
static const char UNCHANGED[] = "unchanged"; /* the old value itself */
static const char REPLACED[] = "replaced";   /* nothing of the old value */
static const char UNSEEN[] = "unseen";       /* we cannot tell */
static const char OTHER[] = "other";         /* it is no reduction */

static const char *combination(const Node *value, const Symbol *variable);

static bool is_the_variable(const Node *node, const Symbol *variable)
{
    while (node->kind == N_CAST)
        node = OPERAND(node);
    return node->kind == N_SYMBOL && node->symbol == variable;
}

/* Of two steps that follow each other, or that are alternatives. */
static const char *joined(const char *first, const char *second)
{
    if (first == UNCHANGED || (first == UNSEEN && second != UNCHANGED))
        return second;
    return second == UNCHANGED || second == UNSEEN || equal(first, second) ? first : OTHER;
}

/* We see into a helper that only returns an expression. */
static const char *operator_in_call(const Node *call, int i)
{
    const Symbol *callee = callee_of(call);
    const Node *body = callee ? callee->body : NULL;

    if (!body || body->kids.count != 1 || KID(body, 0)->kind != N_RETURN || i < 1 ||
        i > callee->params.count)
        return UNSEEN;
    const char *op = combination(VALUE(KID(body, 0)), callee->params.items[i - 1]);
    return op == REPLACED ? OTHER : op;
}

/* The operator that `node` applies to its kid `i`. */
static const char *operator_on(const Node *node, int i)
{
    Op op = node->kind == N_BINARY ? node->op : complex_op(node);

    if (node->kind == N_CALL)
        return operator_in_call(node, i);
    if (op == OP_SUBTRACT)
        return i == 0 ? "+" : OTHER;
    if (op == OP_DIVIDE && !is_integer(node->type))
        return i == 0 ? "*" : OTHER;
    if (op & (OP_ADD | OP_MULTIPLY | OPS_BITWISE | OPS_LOGICAL))
        return op_spelling(op);
    if (is_complex_conversion(node))
        return UNCHANGED;
    if (calls_library(node, "fma") && i == 2)
        return "+";
    if (calls_library(node, "fmax"))
        return "max";
    return calls_library(node, "fmin") ? "min" : OTHER;
}

/* What it is to replace the variable where `test`, which mentions it, has this `outcome`. */
static const char *extreme(const Node *test, const Symbol *variable, bool outcome)
{
    if (!is_binary(test, OPS_ORDER))
        return UNSEEN;
    for (int side = 0; side < 2; side++) {
        bool is_below = is_binary(test, OPS_BELOW) == (side == 0);
        if (is_the_variable(KID(test, side), variable))
            return is_below == outcome ? "max" : "min";
    }
    return UNSEEN;
}

static const char *chosen(const Node *choice, const Symbol *variable)
{
    const char *yes = combination(THEN(choice), variable);
    const char *no = combination(ELSE(choice), variable);

    if (!mentions(CONDITION(choice), variable))
        return joined(yes, no);
    if ((yes == REPLACED && no == UNCHANGED) || (yes == UNCHANGED && no == REPLACED))
        return extreme(CONDITION(choice), variable, yes == REPLACED);
    return OTHER;
}

/* How `value` is made from the variable. */
static const char *combination(const Node *value, const Symbol *variable)
{
    if (!mentions(value, variable))
        return REPLACED;
    if (value->kind == N_SYMBOL)
        return UNCHANGED;
    if (value->kind == N_CHOICE)
        return chosen(value, variable);

    int carrier = 0;
    while (!mentions(KID(value, carrier), variable))
        carrier++;
    if (mentions(KID(value, carrier), variable) != mentions(value, variable))
        return OTHER;

    const char *inner = combination(KID(value, carrier), variable);
    if (value->kind != N_CAST)
        return joined(inner, operator_on(value, carrier));
    /* A sum that is cut to an integer at each step depends on the order. */
    bool truncates = is_integer(value->type) && !is_integer(OPERAND(value)->type);
    return truncates && is_one_of(inner, "+ *") ? OTHER : inner;
}

static const char *updated_by(const Node *update, const Symbol *variable)
{
    return TARGET(update)->kind == N_SYMBOL
               ? combination(updated_value(update, TARGET(update)), variable)
               : UNSEEN;
}

const char *reduction_operator(const Node *statement, const Symbol *variable)
{
    const char *op = statement->kind == N_IF ? extreme(CONDITION(statement), variable, true)
                                             : updated_by(statement, variable);
    return is_one_of(op, "+ * & | ^ && || min max") ? op : NULL;
}

typedef struct Guess {
    Marking marking;
    Symbols declared;
} Guess;

static void suggest(Guess *g, const char *op, const Symbol *variable)
{
    EACH(reduction, g->marking.reductions)
        if (equal(reduction.name, variable->name))
            return;
    if (op && !has_symbol(g->declared, variable))
        PUSH(g->marking.reductions, {op, variable->name, NULL});
}

static void guess_reduction(Node *node, void *guess)
{
    Symbols assigned = node->kind == N_IF ? assigned_in(THEN(node)) : (Symbols){0};

    if (is_update(node) && TARGET(node)->kind == N_SYMBOL)
        PUSH(assigned, TARGET(node)->symbol);
    if (assigned.count == 1)
        suggest(guess, reduction_operator(node, assigned.items[0]), assigned.items[0]);
}

Marking likely_marking(const Node *loop)
{
    Guess guess = {.marking = {.collapse = 1}, .declared = declared_in(BODY(loop))};

    walk(BODY(loop), guess_reduction, &guess);
    return guess.marking;
}

static bool may_store(const Node *node)
{
    return effects_of(node) & (EFFECT_STORES | EFFECT_LENDS);
}

typedef struct Check {
    const Symbol *variable;
    const char *op;
    bool reads_it, breaks_rule;
} Check;

/* Such an operator gives the same when it meets a value twice. */
static bool ignores_repeats(const char *op)
{
    return !is_one_of(op, "+ * ^");
}

static bool agrees(const Check *c, const char *found, bool is_guarded)
{
    if (found == REPLACED) /* as in `if (x < 0) any = 1` */
        return is_guarded && ignores_repeats(c->op);
    if (c->variable->type->kind == TY_BOOL && found[0] == c->op[0] && strchr("&|", found[0]))
        return true;
    return found == UNCHANGED || (found == UNSEEN && ignores_repeats(c->op)) || equal(found, c->op);
}

/* Whether an `if` may test the running value: it must do nothing but update the variable. */
static bool only_guards_update(const Check *c, const Node *node)
{
    Symbols assigned = assigned_in(node);

    return ignores_repeats(c->op) && assigned.count == 1 && assigned.items[0] == c->variable &&
           !may_store(node) && !jumps_out(node, N_CONTINUE);
}

static void check(Check *c, const Node *node, bool is_guarded)
{
    if (!mentions(node, c->variable))
        return;
    if (is_update(node) && variable_of(TARGET(node)) == c->variable) {
        /* The running value decides whether the right side of && or || is evaluated. */
        c->reads_it |= is_one_of(c->op, "&& ||") && may_store(node);
        c->breaks_rule |= !agrees(c, updated_by(node, c->variable), is_guarded);
    } else if (node->kind == N_IF && mentions(CONDITION(node), c->variable)) {
        c->reads_it |= !only_guards_update(c, node);
        for (int outcome = 0; outcome < 2; outcome++) {
            const Node *branch = outcome ? THEN(node) : ELSE(node);
            if (mentions(branch, c->variable))
                c->breaks_rule |= !agrees(c, extreme(CONDITION(node), c->variable, outcome), true);
        }
    } else if ((node->type && !is_binary(node, OP_COMMA)) || node->kind == N_DECLARE) {
        c->reads_it = true;
    } else {
        EACH(kid, node->kids)
            check(c, kid, is_guarded || node->kind == N_IF || node->kind == N_SWITCH);
    }
}

const char *obstacle_to_reduction(const Node *body, const Symbol *variable, const char *op)
{
    const Type *type = variable->type;
    bool is_number = is_real(type) || (type->kind == TY_COMPLEX && is_one_of(op, "+ *"));
    Check c = {.variable = variable, .op = op};

    if (is_one_of(op, "& | ^") ? !is_integer(type) : !is_number)
        return format("'%s' is no number that '%s' can reduce", variable->name, op);
    check(&c, body, false);
    if (c.reads_it)
        return format("it uses the running value of '%s'", variable->name);
    return c.breaks_rule ? format("it does not update '%s' by '%s' alone", variable->name, op)
                         : NULL;
}

/* Arrays */

const Symbol *array_indexed_by(const Node *node)
{
    if (node->kind != N_INDEX)
        return NULL;
    while (node->kind == N_INDEX || (node->kind == N_CAST && takes_address(node)) ||
           (is_unary(node, OP_DEREFERENCE) && node->type->kind == TY_ARRAY))
        node = KID(node, 0);
    return node->kind == N_SYMBOL ? node->symbol : NULL;
}

typedef struct Replacer {
    const Symbol *array;
    Symbol *each;
    const Node *element; /* the one that the statement in hand updates */
    bool is_in_statement, is_mixed;
} Replacer;

/* Puts the variable in place of each element of the array. */
static void replace_elements(Replacer *r, Node *node)
{
    if (!mentions(node, r->array))
        return;
    bool starts = !r->is_in_statement &&
                  (node->type || (node->kind == N_IF && mentions(CONDITION(node), r->array)));
    if (starts) {
        r->is_in_statement = true;
        r->element = NULL;
    }
    if (array_indexed_by(node) == r->array && mentions(node, r->array) == 1 &&
        same_type(node->type, r->each->type)) {
        r->is_mixed |= r->element && (!are_alike(r->element, node) || has_effects(node));
        r->element = copy_tree(node);
        *node = *make_reference(r->each, node->loc);
    }
    EACH(kid, node->kids)
        replace_elements(r, kid);
    r->is_in_statement &= !starts;
}

const char *obstacle_to_array_reduction(const Node *body, const Symbol *array, Symbol *each,
                                        const char *op)
{
    Replacer r = {.array = array, .each = each};
    Node *copy = copy_tree(body);

    /* Which of two NaNs or zeros is kept would depend on when the parts start. */
    if (is_one_of(op, "min max") && !is_integer(each->type))
        return format("'%s' is for arrays of integers only", op);
    replace_elements(&r, copy);
    if (r.is_mixed || mentions(copy, array))
        return format("it does more with '%s' than update one element at a time", array->name);
    return obstacle_to_reduction(copy, each, op);
}
