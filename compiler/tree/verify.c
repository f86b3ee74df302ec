#include "tree/inspect.h"

/* The kids of each kind: `e` is an expression, `s` a statement or an expression, and a capital one
 * that may be left out. A `*` repeats the letter before it, any number of times. */
static const char *const KIDS[] = {
    [N_INT] = "",       [N_FLOAT] = "",          [N_STRING] = "",       [N_SYMBOL] = "",
    [N_UNARY] = "e",    [N_POSTFIX] = "e",       [N_BINARY] = "ee",     [N_ASSIGN] = "ee",
    [N_CHOICE] = "eee", [N_CAST] = "e",          [N_CALL] = "ee*",      [N_BUILTIN] = "e*",
    [N_INDEX] = "ee",   [N_MEMBER] = "e",        [N_COMPLEX] = "ee",    [N_INIT] = "E*",
    [N_LITERAL] = "e",  [N_STORAGE] = "e",       [N_BLOCK_VALUE] = "s", [N_LANE] = "e",
    [N_PART] = "e",     [N_VECTOR_MATH] = "eee", [N_UNSUPPORTED] = "",  [N_BLOCK] = "s*",
    [N_DECLARE] = "E",  [N_IF] = "esS",          [N_LOOP] = "SESs",     [N_DO] = "se",
    [N_SWITCH] = "es",  [N_CASE] = "EEs",        [N_LABEL] = "s",       [N_GOTO] = "",
    [N_BREAK] = "",     [N_CONTINUE] = "",       [N_RETURN] = "E",      [N_ASSEMBLY] = "e*",
    [N_REGION] = "s",   [N_EACH_PART] = "s",     [N_EACH_LANE] = "Es",
};

typedef struct Verifier {
    Map visible;   /* a local -> anything, while it is in scope */
    Symbols scope; /* those, in the order of their declaration */
    Breach breach;
} Verifier;

static bool has_shape(const Node *node)
{
    const char *shape = KIDS[node->kind];

    EACH(kid, node->kids) {
        if (!*shape || (!kid && !strchr("ES", *shape)) ||
            (kid && !kid->type && strchr("eE", *shape)))
            return false;
        shape += shape[1] != '*';
    }
    return !*shape || shape[1] == '*';
}

static const char *wrong_operator(const Node *node)
{
    bool has_one = node->kind == N_UNARY || node->kind == N_POSTFIX;

    if ((node->op != OP_NONE) != (has_one || node->kind == N_BINARY || node->kind == N_ASSIGN))
        return "lacks an operator, or should have none";
    if (node->op && has_one != (op_precedence(node->op) == BINDS_PREFIX))
        return "has an operator for another number of operands";
    if (node->kind == N_BUILTIN && !node->helper == !node->library)
        return "is not one of a helper and a library function";
    return NULL;
}

static bool is_number(const Type *type)
{
    return is_real(type) || type->kind == TY_COMPLEX || type->kind == TY_VECTOR ||
           type->kind == TY_MASK;
}

static const char *wrong_type(const Node *node)
{
    if ((node->type != NULL) != (node->kind < N_BLOCK))
        return "has a type if and only if it should not";
    if (!node->type)
        return NULL;
    if (node->kind == N_INT && !is_integer(node->type))
        return "is no integer";
    if (node->kind == N_FLOAT && node->type->kind != TY_FLOAT)
        return "is no real number";
    if ((node->kind == N_INDEX || is_unary(node, OP_DEREFERENCE)) &&
        !is_pointer(POINTER(node)->type))
        return "follows what is no pointer";
    if (node->kind == N_MEMBER && WHOLE(node)->type->kind != TY_RECORD &&
        WHOLE(node)->type->kind != TY_COMPLEX)
        return "is of what has no members";
    if ((node->kind == N_PART || node->kind == N_LANE) &&
        (ARRAY(node)->kind != N_SYMBOL || !ARRAY(node)->symbol->has_parts))
        return "is of what has no lanes";
    if (is_assignment(node) && is_number(node->type) &&
        !same_type(TARGET(node)->type, VALUE(node)->type))
        return "converts its value without a cast";
    if (is_binary(node, OPS_ARITHMETIC | OPS_BITWISE) && is_number(node->type) &&
        node->type->kind != TY_COMPLEX && !is_pointer(LEFT(node)->type) &&
        !same_type(LEFT(node)->type, RIGHT(node)->type))
        return "has operands of different types";
    return NULL;
}

static const char *breach_by(const Verifier *v, const Node *node)
{
    const Symbol *local =
        node->kind == N_SYMBOL && node->symbol->kind == SYM_LOCAL ? node->symbol : NULL;

    if (!has_shape(node))
        return "has the wrong parts";
    if (local && !local->is_given && !map_at(&v->visible, local))
        return format("names '%s', which is not in scope", local->name);
    return wrong_operator(node) ? wrong_operator(node) : wrong_type(node);
}

static void declare(Verifier *v, Symbol *local)
{
    if (map_add(&v->visible, local))
        PUSH(v->scope, local);
}

static void verify(Verifier *v, const Node *node)
{
    int outer = v->scope.count;

    if (!node || v->breach.node)
        return;
    if ((v->breach.why = breach_by(v, node))) {
        v->breach.node = node;
        return;
    }
    if (node->kind == N_DECLARE)
        declare(v, node->symbol);
    EACH(kid, node->kids)
        verify(v, kid);
    if (node->kind == N_DECLARE || node->is_scopeless)
        return;
    while (v->scope.count > outer)
        map_set(&v->visible, v->scope.items[--v->scope.count], NULL);
}

static Breach check_function(const Symbol *function)
{
    Verifier v = {0};

    EACH(param, function->params)
        declare(&v, param);
    verify(&v, function->body);
    return v.breach;
}

static Breach check_definition(const Symbol *symbol)
{
    const Symbol *normal = symbol->scalar ? symbol->scalar : symbol->normal;
    Breach breach = normal ? check_function(normal) : (Breach){0};

    if (normal && !breach.node)
        breach = check_normal_form(normal);
    return breach.node ? breach : check_function(symbol);
}

bool verify_program(const Program *program, const char *pass, Diag *diag)
{
    Symbols reached = reachable(roots_of(program));

    EACH(symbol, reached) {
        /* What we could not read is refused if it is reached, and need not make sense until then.
         */
        if (find_node(symbol->body, is_unsupported))
            continue;
        Breach breach = check_definition(symbol);
        if (breach.node) {
            diag_error(diag, breach.node->loc,
                       "internal error: after the pass '%s', this %s in '%s' %s", pass,
                       kind_name(breach.node->kind), symbol->name, breach.why);
            return false;
        }
    }
    return true;
}
