#include "passes/access.h"

#include "tree/formula.h"

enum { MAX_TERMS = 32, MAX_FACTORS = 8, MAX_VISITS = 1000 };

static int times_in(Symbols factors, const Symbol *symbol)
{
    int count = 0;

    EACH(factor, factors)
        count += factor == symbol;
    return count;
}

static bool same_factors(Symbols a, Symbols b)
{
    EACH(factor, a)
        if (times_in(a, factor) != times_in(b, factor))
            return false;
    return a.count == b.count;
}

/* Coefficients wrap, as addresses do. */
static int64_t wrapped_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static Sum with_term(Sum sum, Term term)
{
    Sum result = {0};

    EACH(other, sum) {
        if (same_factors(other.factors, term.factors))
            term.coefficient = (int64_t)((uint64_t)term.coefficient + (uint64_t)other.coefficient);
        else
            PUSH(result, other);
    }
    if (term.coefficient != 0)
        PUSH(result, term);
    return result;
}

Sum constant_sum(int64_t value)
{
    return with_term((Sum){0}, (Term){.coefficient = value});
}

Sum variable_sum(Symbol *variable)
{
    Term term = {.coefficient = 1};

    PUSH(term.factors, variable);
    return with_term((Sum){0}, term);
}

static Sum plus_times(Sum a, Sum b, int64_t factor)
{
    EACH(term, b)
        a = with_term(a, (Term){wrapped_product(term.coefficient, factor), term.factors});
    return a;
}

Sum difference(Sum a, Sum b)
{
    return plus_times(a, b, -1);
}

Sum product(Sum a, Sum b)
{
    Sum result = {0};

    EACH(left, a) {
        EACH(right, b) {
            Term term = {.coefficient = wrapped_product(left.coefficient, right.coefficient)};
            EACH(factor, left.factors)
                PUSH(term.factors, factor);
            EACH(factor, right.factors)
                PUSH(term.factors, factor);
            result = with_term(result, term);
        }
    }
    return result;
}

bool same_sum(Sum a, Sum b)
{
    return difference(a, b).count == 0;
}

Sum coefficient_of(Sum sum, const Symbol *variable)
{
    Sum result = {0};

    EACH(term, sum) {
        Term rest = {.coefficient = term.coefficient};
        bool found = false;
        EACH(factor, term.factors) {
            if (factor != variable || found)
                PUSH(rest.factors, factor);
            found |= factor == variable;
        }
        result = found ? with_term(result, rest) : result;
    }
    return result;
}

typedef struct Definer {
    Scope *scope;
    Symbols changed; /* anywhere in the function */
} Definer;

/* A variable from before the region names a value only if what that is made of never changes. */
static void note_definition(Node *node, void *definer)
{
    Definer *d = definer;
    Node *value = node->kind == N_DECLARE ? INITIALISER(node) : NULL;

    if (!value || value->kind == N_STORAGE || value->kind == N_INIT ||
        has_symbol(d->changed, node->symbol) || mentions(value, node->symbol) ||
        !(is_integer(node->symbol->type) || is_pointer(node->symbol->type)))
        return;
    EACH(variable, d->changed)
        if (!has_symbol(d->scope->varying, node->symbol) && mentions(value, variable))
            return;
    map_put(&d->scope->definitions, key_of(node->symbol), value);
}

Scope scope_of(const Symbol *function, const Node *region)
{
    Scope scope = {.varying = declared_in(region)};
    Definer definer = {&scope, assigned_in(function->body)};
    Symbols assigned = assigned_in(region), exposed = exposed_in(function->body);

    EACH(variable, assigned)
        add_symbol(&scope.varying, variable);
    EACH(variable, exposed)
        if (variable->type->kind != TY_ARRAY)
            add_symbol(&definer.changed, variable);
    walk(function->body, note_definition, &definer);
    return scope;
}

static Node *as_itself(const Symbol *variable, void *unused)
{
    (void)unused;
    return make_reference(make_local(key_of(variable), &long_type, variable->loc), variable->loc);
}

static bool narrows(const Node *node)
{
    return node->kind == N_CAST && node->type->size < 4;
}

/* Equal formulas are one value, unless a cast, which a formula drops, could change it. */
static bool as_opaque(Scope *scope, const Node *node, Sum *sum)
{
    Node *formula = find_node(node, narrows) ? NULL : as_formula(node, as_itself, NULL);
    const char *key = formula ? formula_text(formula) : format("node %p", (const void *)node);

    EACH(variable, scope->varying)
        if (mentions(node, variable))
            return false;
    if (!map_get(&scope->opaque, key))
        map_put(&scope->opaque, key, make_local("value", &long_type, node->loc));
    *sum = variable_sum(map_get(&scope->opaque, key));
    return true;
}

static bool sum_within(Scope *scope, const Node *node, Sum *sum, int *visits)
{
    const Node *definition =
        node->kind == N_SYMBOL ? map_get(&scope->definitions, key_of(node->symbol)) : NULL;
    bool widens = node->kind == N_CAST && node->type->kind == TY_INT &&
                  is_integer(OPERAND(node)->type) && node->type->size >= 4;
    Sum left, right;

    if (++*visits > MAX_VISITS)
        return false;
    if (definition || widens)
        return sum_within(scope, definition ? definition : OPERAND(node), sum, visits);
    if (node->kind == N_INT || node->kind == N_SYMBOL) {
        *sum = node->kind == N_INT ? constant_sum(node->integer) : variable_sum(node->symbol);
        return true;
    }
    if (!is_binary(node, OPS_RING) || !is_integer(LEFT(node)->type))
        return as_opaque(scope, node, sum);
    if (!sum_within(scope, LEFT(node), &left, visits) ||
        !sum_within(scope, RIGHT(node), &right, visits))
        return false;
    *sum = node->op == OP_MULTIPLY ? product(left, right)
                                   : plus_times(left, right, node->op == OP_ADD ? 1 : -1);
    EACH(term, *sum)
        if (term.factors.count > MAX_FACTORS)
            return false;
    return sum->count <= MAX_TERMS;
}

bool as_sum(Scope *scope, const Node *node, Sum *sum)
{
    return sum_within(scope, node, sum, &(int){0});
}

static Access locate_object(Scope *scope, Node *object);

static Access stepped(Scope *scope, Access access, const Node *steps, int64_t size)
{
    Sum count = {0};

    access.is_known &= as_sum(scope, steps, &count);
    access.bytes = plus_times(access.bytes, count, size);
    return access;
}

static Access locate_pointee(Scope *scope, Node *pointer)
{
    if (pointer->kind == N_SYMBOL) {
        Node *definition = map_get(&scope->definitions, key_of(pointer->symbol));
        return definition ? locate_pointee(scope, definition)
                          : (Access){.base = pointer->symbol,
                                     .is_known = !has_symbol(scope->varying, pointer->symbol)};
    }
    if (takes_address(pointer))
        return locate_object(scope, OPERAND(pointer));
    if (pointer->kind == N_CAST && is_pointer(OPERAND(pointer)->type))
        return locate_pointee(scope, OPERAND(pointer));
    if (!is_binary(pointer, OPS_SUM))
        return (Access){0};
    int side = is_pointer(RIGHT(pointer)->type);
    return stepped(scope, locate_pointee(scope, KID(pointer, side)), KID(pointer, !side),
                   pointer->type->base->size * (pointer->op == OP_ADD ? 1 : -1));
}

/* A field is taken for the whole of its record. */
static Access locate_object(Scope *scope, Node *object)
{
    if (object->kind == N_MEMBER)
        return locate_object(scope, WHOLE(object));
    if (object->kind == N_SYMBOL)
        return (Access){.base = object->symbol, .is_known = true};
    if (object->kind == N_INDEX)
        return stepped(scope, locate_pointee(scope, POINTER(object)), INDEX(object),
                       object->type->size);
    return is_unary(object, OP_DEREFERENCE) ? locate_pointee(scope, OPERAND(object)) : (Access){0};
}

bool writes_argument(const Node *call, int i)
{
    const Symbol *callee = call->kind == N_CALL ? callee_of(call) : NULL;
    const Type *type = KID(call, i)->type;

    if (!is_pointer(type) || type->base->kind == TY_FUNCTION)
        return type->kind == TY_RECORD && holds(type, is_pointer);
    if (call->kind == N_BUILTIN)
        return call->library && call->library->flags & LIB_WRITES &&
               !innermost(type->base)->is_const;
    return !callee || i > callee->params.count ||
           callee->params.items[i - 1]->pointee.bits & (USE_WRITE | USE_ESCAPE | USE_LEAK);
}

typedef enum Use { ONLY_LOCATED, READ, WRITTEN } Use;

static void find_accesses(Scope *scope, Node *node, Use use, Accesses *found)
{
    if (!node)
        return;
    if ((node->kind == N_INDEX || is_unary(node, OP_DEREFERENCE)) && use != ONLY_LOCATED &&
        node->type->kind != TY_ARRAY) {
        Access access = locate_object(scope, node);
        access.node = node;
        access.writes = use == WRITTEN;
        PUSH(*found, access);
    }
    EACH(kid, node->kids) {
        bool is_argument = kid && (node->kind == N_BUILTIN || (node->kind == N_CALL && kid_at > 0));
        if (is_argument && (is_pointer(kid->type) || writes_argument(node, kid_at))) {
            Access access = is_pointer(kid->type) ? locate_pointee(scope, kid) : (Access){0};
            access.node = kid;
            access.writes = writes_argument(node, kid_at);
            access.is_lent = true;
            PUSH(*found, access);
        }
        find_accesses(scope, kid,
                      node->kind == N_MEMBER ? (node->type->kind == TY_ARRAY ? ONLY_LOCATED : use)
                      : is_unary(node, OP_ADDRESS)     ? ONLY_LOCATED
                      : kid_at == 0 && is_update(node) ? WRITTEN
                                                       : READ,
                      found);
    }
}

Accesses accesses_in(Scope *scope, Node *node)
{
    Accesses found = {0};

    find_accesses(scope, node, READ, &found);
    return found;
}
