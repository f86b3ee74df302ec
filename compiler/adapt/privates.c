/* Hands each private variable down, as a pointer, to the functions that need it.
 *
 *     static int sign;
 *     void set(void) { sign = -1; }    =>    void set(int *sign) { *sign = -1; }
 *     void f(void) { set(); }          =>    void f(int *sign) { set(sign); }
 *
 * A call through a pointer cannot know what its callee needs. So if one function that is pointed to
 * needs a variable, all such functions take it, and all such calls pass it. */
#include "adapt/adapter.h"
#include "analysis/uses.h"

typedef struct Passer {
    Adapter *adapter;
    Map needs;        /* a function -> the Symbols that it now takes first */
    Symbols indirect; /* those that every call through a pointer passes */
} Passer;

bool is_indirect_call(const Node *node)
{
    return node->kind == N_CALL && !callee_of(node);
}

static Symbols needs_of(const Passer *p, const Symbol *function)
{
    const Symbols *needs = map_at(&p->needs, function);
    return needs ? *needs : (Symbols){0};
}

static void find_needs(Passer *p, Symbols definitions, Symbols pointed_to, Symbol *variable)
{
    Map goals = {0};

    map_add(&goals, variable);
    Map users = reaching(definitions, goals);
    EACH(function, pointed_to)
        if (map_at(&users, function))
            add_symbol(&p->indirect, variable);
    if (has_symbol(p->indirect, variable)) {
        EACH(symbol, definitions)
            if (has_symbol(pointed_to, symbol) || find_node(symbol->body, is_indirect_call))
                map_add(&goals, symbol);
        users = reaching(definitions, goals);
    }
    EACH(symbol, definitions) {
        if (symbol->kind != SYM_FUNCTION || !map_at(&users, symbol) ||
            !map_at(&p->adapter->originals, symbol))
            continue;
        if (!map_at(&p->needs, symbol))
            map_set(&p->needs, symbol, NEW(Symbols));
        PUSH(*(Symbols *)map_at(&p->needs, symbol), variable);
    }
}

static void add_parameters(Symbol *function, Symbols variables)
{
    Symbols own = function->params;

    function->params = (Symbols){0};
    EACH(variable, variables)
        new_parameter(function, variable->name, pointer_to(variable->type));
    EACH(param, own)
        PUSH(function->params, param);
    retype(function, function->type->base);
}

/* The parameter of the function in hand that points to a variable. */
static Node *pointer_for(const Passer *p, const Symbol *variable, Loc loc)
{
    const Symbol *function = p->adapter->function;
    Symbols needs = needs_of(p, function);
    int i = 0;

    while (needs.items[i] != variable)
        i++;
    return make_reference(function->params.items[i], loc);
}

/* C compilers warn of a cast between function types, unless it goes by way of void (*)(void). */
static Node *recast(Node *pointer, const Type *type)
{
    return convert(convert(pointer, pointer_to(void_function("", NOWHERE)->type)), type);
}

static Node *longer_call(const Passer *p, Node *call)
{
    Symbol *callee = callee_of(call);
    Symbols passed = callee ? needs_of(p, callee) : p->indirect;
    Node *longer = make_node(N_CALL, call->type, call->loc, CALLEE(call));

    if (passed.count == 0)
        return call;
    EACH(variable, passed)
        PUSH(longer->kids, pointer_for(p, variable, call->loc));
    for (int i = 1; i < call->kids.count; i++)
        PUSH(longer->kids, KID(call, i));
    if (callee) {
        CALLEE(longer)->type = callee->type;
    } else {
        Symbol *model = void_function("", call->loc);
        model->type = decayed(CALLEE(call)->type)->base;
        EACH(type, model->type->params)
            new_parameter(model, "", type);
        add_parameters(model, passed);
        CALLEE(longer) = recast(CALLEE(call), pointer_to(model->type));
    }
    const Symbol *fault = p->adapter->fault;
    if (!has_symbol(passed, fault))
        return longer;
    return with_way_out(longer, p->adapter->function,
                        make_pointee(pointer_for(p, fault, call->loc)));
}

static Node *rewritten(const Passer *p, Node *node)
{
    if (!node)
        return NULL;
    EACH(kid, node->kids)
        KID(node, kid_at) = rewritten(p, kid);
    if (node->kind == N_CALL)
        return longer_call(p, node);
    if (names_private(node) && p->adapter->function->kind == SYM_FUNCTION)
        return make_pointee(pointer_for(p, node->symbol, node->loc));
    if (node->kids.count != 1 || !names_function(OPERAND(node)) || !node->type ||
        !is_pointer(node->type) || needs_of(p, OPERAND(node)->symbol).count == 0)
        return node;
    return recast(make_address(make_reference(OPERAND(node)->symbol, node->loc)), node->type);
}

/* Whether a value of this type, or a call of it, could take a function's address along. */
static bool may_carry_function(const Type *type)
{
    if (type->kind != TY_FUNCTION)
        return holds(type, is_pointer_to_function);
    EACH(param, type->params)
        if (may_carry_function(is_pointer(param) && !is_pointer_to_function(param) ? param->base
                                                                                   : param))
            return true;
    return may_carry_function(type->base);
}

/* Only code can be given a pointer, and only the code that we call ourselves. */
static void check_definition(const Passer *p, const Symbol *symbol)
{
    const Adapter *a = p->adapter;
    const Node *use = find_node(symbol->body, names_private);
    const Symbol *copy = map_at(&a->copies, symbol);

    if (symbol->kind == SYM_GLOBAL && use && symbol->treatment != AS_PRIVATE)
        diag_error(a->diag, use->loc,
                   "'%s' points to '%s', of which each element has its own; add 'UF_PRIVATE(%s)'",
                   symbol->name, use->symbol->name, symbol->name);
    else if (symbol->kind == SYM_FUNCTION && !map_at(&a->originals, symbol) &&
             (use || (copy && map_at(&a->changed, copy))))
        diag_error(a->diag, symbol->loc,
                   "'%s' works on what each element has for itself, so mutable state cannot point "
                   "to it; name the pointer in UF_CONST or UF_PRIVATE",
                   symbol->name);
    else if (p->indirect.count > 0 && !a->is_portable &&
             (!symbol->is_defined || is_mutable(symbol)) && may_carry_function(symbol->type))
        diag_error(a->diag, symbol->loc,
                   "a function that is called through a pointer needs the element's own '%s', so "
                   "no such pointer can go to or come from '%s'",
                   p->indirect.items[0]->name, symbol->name);
}

Map pass_privates_down(Adapter *a, Symbols roots)
{
    Symbols definitions = reachable(roots), pointed_to = functions_pointed_to(definitions);
    Passer p = {.adapter = a};

    EACH(symbol, definitions)
        if (symbol->treatment == AS_PRIVATE)
            find_needs(&p, definitions, pointed_to, symbol);
    EACH(symbol, definitions)
        check_definition(&p, symbol);
    EACH(symbol, definitions) {
        if (needs_of(&p, symbol).count == 0)
            continue;
        add_parameters(symbol, needs_of(&p, symbol));
        map_add(&a->changed, symbol);
    }
    EACH(symbol, definitions) {
        a->function = symbol;
        if (map_at(&a->originals, symbol))
            symbol->body = rewritten(&p, symbol->body);
    }
    return p.needs;
}
