/* Where each turn of a loop waits for the last, a processor has time for several elements at once.
 * Unlike lanes, scalar code can take their blocks as they lie, in the rows of an array.
 *
 *     for (i = 0; i < n; i++)                for (i = 0; i < n; i++) {
 *         y[i] = s = s * a + x[i];    =>         y1[i] = s1 = s1 * a1 + x1[i];
 *                                                y2[i] = s2 = s2 * a2 + x2[i]; ...
 *                                            }
 *
 * The elements stay together only where they are sure to go the same way. Any other statement is
 * run *apart*: for one of them after another, with variables of their own. */
#include "normal/abreast.h"

#include <ufunc/support/widths.h>

typedef struct Context {
    Locs loops;
    int width; /* how many elements */
    Map made;  /* a function and which parameters are common -> its copy */
    bool has_common_loop, is_partial;
} Context;

/* A function that is being rewritten. */
typedef struct Copy {
    Context *context;
    Symbol *function;
    Map own;   /* the locals of which each element has its own -> those */
    Map apart; /* the statements that are run apart, and the labels of such regions */
    Map labels;
    bool has_changed;
} Copy;

/* What the elements have in common */

static bool has_wanted_loop(const Context *context, const Node *node)
{
    if (!node || (node->kind == N_LOOP && is_listed(context->loops, node->loc)))
        return node != NULL;
    if (node->kind == N_CALL && node->normal_callee)
        return has_wanted_loop(context, node->normal_callee->body);
    EACH(kid, node->kids)
        if (has_wanted_loop(context, kid))
            return true;
    return false;
}

static bool differs(const Copy *c, const Node *node)
{
    if (node->kind == N_SYMBOL)
        return map_at(&c->own, node->symbol) != NULL;
    EACH(kid, node->kids)
        if (differs(c, kid))
            return true;
    return false;
}

static void make_own(Copy *c, const Symbol *local)
{
    if (map_at(&c->own, local))
        return;
    Symbol *copies = NEW_ARRAY(Symbol, c->context->width);
    for (int i = 0; i < c->context->width; i++)
        copies[i] = *local;
    map_set(&c->own, local, copies);
    c->has_changed = true;
}

static Node *call_in(const Node *statement)
{
    const Node *call = statement->kind == N_ASSIGN ? VALUE(statement) : statement;

    return call->kind == N_CALL && call->normal_callee ? (Node *)call : NULL;
}

/* Whether it can be done once for all. The function has no effects but on its own memory. */
static bool is_common(const Copy *c, const Node *statement)
{
    return statement->kind == N_ASSIGN && is_variable(TARGET(statement)) &&
           !differs(c, statement) &&
           !(call_in(statement) && has_wanted_loop(c->context, statement));
}

static void survey(Copy *c, const Node *node, bool is_apart)
{
    if (node->kind == N_IF)
        is_apart |= differs(c, CONDITION(node));
    if (node->kind == N_LOOP)
        is_apart |= !has_wanted_loop(c->context, node);
    if (node->kind == N_REGION)
        is_apart |= map_at(&c->apart, node->text) != NULL;
    if (is_apart)
        c->has_changed |=
            map_add(&c->apart, node->kind == N_GOTO ? (const void *)node->text : node);
    if (node->kind == N_ASSIGN && is_variable(TARGET(node)) && (is_apart || !is_common(c, node)))
        make_own(c, TARGET(node)->symbol);
    EACH(kid, node->kids)
        if (kid && !node->type)
            survey(c, kid, is_apart);
}

/* The code for one element */

typedef struct Element {
    Copy *copy;
    int which;
    Map labels; /* of the regions in this code -> their new names */
} Element;

static void rename_for(Node *node, void *element)
{
    Element *e = element;

    while (node->helper == HELP_FRESH)
        *node = *ARGUMENT(node, 0);
    bool names_one = node->kind == N_SYMBOL || node->kind == N_DECLARE;
    if (names_one && map_at(&e->copy->own, node->symbol))
        node->symbol = (Symbol *)map_at(&e->copy->own, node->symbol) + e->which;
    if (node->kind == N_REGION)
        map_set(&e->labels, node->text, (void *)unique_name(&e->copy->labels, node->text));
    if (node->kind == N_REGION || node->kind == N_GOTO)
        node->text = map_at(&e->labels, node->text);
}

static Node *for_element(Copy *c, const Node *node, int which)
{
    Node *copy = copy_tree(node);

    walk(copy, rename_for, &(Element){c, which, {0}});
    return copy;
}

static void add_copies(Copy *c, const Node *node, int count, Node *to)
{
    for (int i = 0; i < count; i++)
        PUSH(to->kids, for_element(c, node, i));
}

/* Calls. A copy gives the elements' results through pointers, which come last. */

static Symbol *copy_of(Context *context, const Symbol *normal, const bool is_own[]);

static void add_call(Copy *c, const Node *statement, Node *block)
{
    const Node *call = call_in(statement);
    const Symbol *normal = call->normal_callee;
    bool *is_own = NEW_ARRAY(bool, call->kids.count);
    Node *made = make_node(N_CALL, &void_type, call->loc, NULL);

    EACH(param, normal->params) {
        is_own[param_at] = param->is_in_memory || differs(c, ARGUMENT(call, param_at));
        add_copies(c, ARGUMENT(call, param_at), is_own[param_at] ? c->context->width : 1, made);
    }
    CALLEE(made) = refer_to(copy_of(c->context, normal, is_own));
    PUSH(block->kids, made);
    for (int i = 0; call->type->kind != TY_VOID && i < c->context->width; i++) {
        Symbol *result = make_local("result", unqualified(call->type), call->loc);
        PUSH(c->function->body->kids, make_declaration(result, NULL));
        PUSH(made->kids, make_address(refer_to(result)));
        if (call != statement)
            PUSH(block->kids,
                 make_assignment(for_element(c, TARGET(statement), i), refer_to(result)));
    }
}

static void add_results(Copy *c, const Symbol *normal, const Node *value, Node *block)
{
    const Type *type = unqualified(normal->type->base);

    for (int i = 0; type->kind != TY_VOID && i < c->context->width; i++) {
        Node *place =
            make_pointee(refer_to(new_parameter(c->function, "result", pointer_to(type))));
        if (value)
            PUSH(block->kids, make_assignment(place, for_element(c, value, i)));
    }
}

/* Statements */

static void add_statement(Copy *c, const Node *node, Node *block);

static Node *together(Copy *c, const Node *node)
{
    Node *copy = NEW(Node);

    *copy = *node;
    copy->kids = (Nodes){0};
    c->context->has_common_loop |= node->kind == N_LOOP;
    EACH(kid, node->kids) {
        if (node->kind == N_BLOCK)
            add_statement(c, kid, copy);
        else
            PUSH(copy->kids, kid && !kid->type ? together(c, kid) : copy_tree(kid));
    }
    return copy;
}

static void add_statement(Copy *c, const Node *node, Node *block)
{
    if (map_at(&c->apart, node)) {
        c->context->is_partial |= has_wanted_loop(c->context, node);
        add_copies(c, node, c->context->width, block);
    } else if (!node->type) {
        PUSH(block->kids, together(c, node));
    } else if (call_in(node) && has_wanted_loop(c->context, node)) {
        add_call(c, node, block);
    } else {
        add_copies(c, node, is_common(c, node) ? 1 : c->context->width, block);
    }
}

/* Functions */

static void note_label(Node *node, void *labels)
{
    if (node->kind == N_REGION)
        (void)unique_name(labels, node->text);
}

static void rewrite(Copy *c, const Symbol *normal)
{
    Node *code = make_leaf(N_BLOCK, NULL, normal->loc);
    const Node *returned = NULL;

    walk(normal->body, note_label, &c->labels);
    EACH(param, normal->params) {
        Symbol *copies = map_at(&c->own, param);
        for (int i = 0; i < (copies ? c->context->width : 1); i++)
            PUSH(c->function->params, copies ? copies + i : param);
    }
    EACH(statement, normal->body->kids) {
        if (statement->kind == N_DECLARE)
            add_copies(c, statement, map_at(&c->own, statement->symbol) ? c->context->width : 1,
                       c->function->body);
        else if (statement->kind == N_RETURN)
            returned = VALUE(statement);
        else
            add_statement(c, statement, code);
    }
    add_results(c, normal, returned, code);
    EACH(statement, code->kids)
        PUSH(c->function->body->kids, statement);
    retype(c->function, &void_type);
}

static Symbol *copy_of(Context *context, const Symbol *normal, const bool is_own[])
{
    Text key = {0};

    putf(&key, "%p ", (const void *)normal);
    for (int i = 0; i < normal->params.count; i++)
        putf(&key, "%d", is_own[i]);
    Symbol *known = map_get(&context->made, string_of(&key));
    if (known)
        return known;

    Copy c = {.context = context,
              .function = function_like(normal, format("%s_abreast", normal->name))};
    Symbols locals = locals_of(normal);
    map_put(&context->made, string_of(&key), c.function);
    c.function->body = make_leaf(N_BLOCK, NULL, normal->loc);
    EACH(local, locals)
        if (local->is_in_memory || (local_at < normal->params.count && is_own[local_at]))
            make_own(&c, local);
    do {
        c.has_changed = false;
        survey(&c, normal->body, false);
    } while (c.has_changed);
    rewrite(&c, normal);
    return c.function;
}

/* Starts `all` with `if (is_pair) { pair(the arguments of the first two); return; }`. */
static void add_pair(Symbol *all, Symbol *pair, const Symbol *normal, const bool is_own[])
{
    Loc loc = all->loc;
    Node *call = make_node(N_CALL, &void_type, loc, refer_to(pair));
    Symbol **next = all->params.items;

    for (int i = 0; i < normal->params.count; next += is_own[i++] ? UF_ABREAST : 1) {
        PUSH(call->kids, refer_to(next[0]));
        if (is_own[i])
            PUSH(call->kids, refer_to(next[1]));
    }
    Node *only_two = make_node(N_BLOCK, NULL, loc, call, make_node(N_RETURN, NULL, loc, NULL));
    Node *is_pair = refer_to(new_parameter(all, "is_pair", &bool_type));
    all->body = make_node(N_BLOCK, NULL, loc, make_node(N_IF, NULL, loc, is_pair, only_two, NULL),
                          all->body);
    retype(all, &void_type);
}

Abreast put_abreast(const Symbol *normal, Locs loops)
{
    Context context = {.loops = loops, .width = UF_ABREAST};
    bool *is_own = NEW_ARRAY(bool, normal->params.count);

    EACH(param, normal->params)
        is_own[param_at] = !is_integer(param->type);
    Symbol *function = copy_of(&context, normal, is_own);
    add_pair(function, copy_of(&(Context){.loops = loops, .width = 2}, normal, is_own), normal,
             is_own);
    return (Abreast){context.has_common_loop ? function : NULL, context.is_partial};
}
