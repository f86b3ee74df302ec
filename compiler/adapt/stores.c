/* Makes each write to frozen state a fault. One that names the object always fails. One through a
 * pointer is tested as it runs, unless the pointer cannot lead to such an object.
 *
 *     ready = 1;    =>    fail;
 *     *p = x;       =>    *({ double *at = &*p; if (at is inside table) fail; at; }) = x;
 */
#include "adapt/adapter.h"
#include "analysis/uses.h"

typedef struct Guard {
    Adapter *adapter;
    Map pointees; /* a pointer variable, or a function for its result -> the Symbols it may reach */
    Symbols anything; /* those that a pointer in memory may reach */
    bool has_grown;
} Guard;

static void add_all(Symbols *to, Symbols more)
{
    EACH(symbol, more)
        add_symbol(to, symbol);
}

static Symbols *pointees_held(Guard *g, const Symbol *holder)
{
    Symbols *set = map_at(&g->pointees, holder);

    if (!set)
        map_set(&g->pointees, holder, set = NEW(Symbols));
    return set;
}

/* An object without its members and its parts, which leaves a name, an index or a `*`. */
static Node **whole_of(Node **object)
{
    while ((*object)->kind == N_MEMBER || is_unary(*object, OPS_PART))
        object = &WHOLE(*object);
    return object;
}

static bool follows_pointer(const Node *object)
{
    return object->kind == N_INDEX || is_unary(object, OP_DEREFERENCE);
}

static Symbols pointees_of(Guard *g, Node *pointer);

/* The frozen objects that `object` may be a part of. */
static Symbols homes_of(Guard *g, Node *object)
{
    Symbols homes = {0};

    object = *whole_of(&object);
    if (follows_pointer(object))
        return pointees_of(g, POINTER(object));
    if (object->kind == N_SYMBOL && has_symbol(g->adapter->program->frozen, object->symbol))
        PUSH(homes, object->symbol);
    return homes;
}

static Symbols pointees_of(Guard *g, Node *pointer)
{
    const Symbol *callee = pointer->kind == N_CALL ? callee_of(pointer) : NULL;
    Symbols all = {0};

    if (takes_address(pointer))
        return homes_of(g, OPERAND(pointer));
    if (pointer->kind == N_SYMBOL && pointer->symbol->kind == SYM_LOCAL)
        return *pointees_held(g, pointer->symbol);
    if (callee && callee->body)
        return *pointees_held(g, callee);
    if (pointer->kind == N_BLOCK_VALUE)
        return pointees_of(g, KID(BODY(pointer), BODY(pointer)->kids.count - 1));
    if (pointer->kind == N_STORAGE ||
        (pointer->kind == N_BUILTIN && pointer->library == &heap_function) ||
        (pointer->kind == N_CAST && is_constant(OPERAND(pointer))))
        return all;

    bool is_derived = pointer->kind == N_BINARY || pointer->kind == N_CHOICE ||
                      pointer->kind == N_BUILTIN || is_update(pointer) ||
                      (pointer->kind == N_CAST && is_pointer(OPERAND(pointer)->type));
    if (!is_derived)
        return g->anything;
    EACH(kid, pointer->kids)
        if (is_pointer(kid->type))
            add_all(&all, pointees_of(g, kid));
    return all;
}

static void hand_over(Guard *g, const Symbol *holder, Symbols pointees)
{
    Symbols *set = pointees_held(g, holder);
    int known = set->count;

    add_all(set, pointees);
    g->has_grown |= set->count > known;
}

static void follow(Guard *g, const Symbol *holder, Node *value)
{
    if (value && is_pointer(value->type))
        hand_over(g, holder, pointees_of(g, value));
}

static void follow_pointers(Node *node, void *guard)
{
    Guard *g = guard;
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (node->kind == N_DECLARE)
        follow(g, node->symbol, INITIALISER(node));
    else if (is_assignment(node) && TARGET(node)->kind == N_SYMBOL)
        follow(g, TARGET(node)->symbol, VALUE(node));
    else if (node->kind == N_RETURN)
        follow(g, g->adapter->function, VALUE(node));
    else if (is_unary(node, OP_ADDRESS) && OPERAND(node)->kind == N_SYMBOL)
        hand_over(g, OPERAND(node)->symbol, g->anything);
    for (int i = 0; callee && i < callee->params.count; i++)
        follow(g, callee->params.items[i], ARGUMENT(node, i));
}

/* The object that a store is sure to be in, or NULL. */
static const Symbol *named_home(Node *object)
{
    object = *whole_of(&object);
    if (follows_pointer(object))
        return takes_address(POINTER(object)) ? named_home(OPERAND(POINTER(object))) : NULL;
    return object->kind == N_SYMBOL ? object->symbol : NULL;
}

static Node *is_inside(const Guard *g, Symbol *pointer, Symbol *object)
{
    Loc loc = pointer->loc;

    if (object == g->adapter->program->kept) {
        const Type *any = pointer_to(qualified(&void_type, true, false));
        Node *pair[] = {make_reference(object, loc), convert(refer_to(pointer), any)};
        return copy_tree(make_heap_call("heap_holds", &int_type, (Nodes){pair, 2, 2}));
    }
    Node *offset = make_binary(OP_SUBTRACT, &size_type, convert(refer_to(pointer), &size_type),
                               convert(make_address(make_reference(object, loc)), &size_type));
    return make_binary(OP_LESS, &int_type, offset,
                       make_number(&size_type, object->type->size, loc));
}

/* `pointer`, once it has been found to lead to none of the `homes`. */
static Node *tested(Guard *g, Node *pointer, Symbols homes, Loc loc)
{
    Symbol *at = make_local("at", pointer->type, loc);
    Node *block = make_node(N_BLOCK, NULL, loc, make_declaration(at, pointer));

    EACH(home, homes) {
        const char *name = home == g->adapter->program->kept ? "" : home->name;
        PUSH(block->kids, make_node(N_IF, NULL, loc, is_inside(g, at, home),
                                    make_failure(g->adapter, UF_FAULT_FROZEN, loc, name), NULL));
    }
    PUSH(block->kids, refer_to(at));
    return make_node(N_BLOCK_VALUE, at->type, loc, block);
}

static Node *guarded_update(Guard *g, Node *update)
{
    Symbols homes = homes_of(g, TARGET(update));
    const Symbol *home = named_home(TARGET(update));
    Loc loc = TARGET(update)->loc;

    if (homes.count == 0)
        return update;
    if (home)
        return make_node(N_BLOCK_VALUE, update->type, loc,
                         make_node(N_BLOCK, NULL, loc,
                                   make_failure(g->adapter, UF_FAULT_FROZEN, loc, home->name),
                                   any_value(update->type, loc)));
    Node **whole = whole_of(&TARGET(update));
    *whole = make_pointee(tested(g, make_address(*whole), homes, loc));
    return update;
}

/* Whether the node is a call of the C library that writes or frees what its kid `i` points to. */
static bool changes_argument(const Node *node, int i)
{
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (callee)
        return i == 1 && !callee->is_defined && is_pointer(KID(node, i)->type) &&
               is_one_of(callee->name, "free realloc reallocarray");
    return node->kind == N_BUILTIN && node->library != &heap_function &&
           is_pointer(KID(node, i)->type) && writes_argument(node, i);
}

static Node *guarded(Guard *g, Node *node)
{
    if (!node)
        return NULL;
    EACH(kid, node->kids)
        KID(node, kid_at) = guarded(g, kid);
    if (is_update(node))
        return guarded_update(g, node);
    EACH(argument, node->kids) {
        Symbols homes =
            changes_argument(node, argument_at) ? pointees_of(g, argument) : (Symbols){0};
        if (homes.count > 0)
            KID(node, argument_at) = tested(g, argument, homes, node->loc);
    }
    return node;
}

/* Whether the address of a frozen object may be in memory. */
static bool may_be_stored(const Program *program, Symbols definitions)
{
    Map frozen = {0};

    EACH(object, program->frozen) {
        if (holds(object->type, is_pointer) || object->own.bits & (USE_ESCAPE | USE_LOST))
            return true;
        map_add(&frozen, object);
    }
    Map users = reaching(definitions, frozen);
    EACH(symbol, definitions)
        if (symbol->kind == SYM_GLOBAL && map_at(&users, symbol) && !map_at(&frozen, symbol))
            return true;
    return false;
}

void guard_stores(Adapter *a, Symbols definitions)
{
    Symbols called_unseen = functions_pointed_to(definitions), functions = {0};
    Guard g = {.adapter = a, .has_grown = true};

    if (may_be_stored(a->program, definitions)) {
        add_all(&g.anything, a->program->frozen);
        add_symbol(&g.anything, a->program->kept);
    }
    EACH(function, called_unseen)
        EACH(param, function->params)
            hand_over(&g, param, g.anything);
    EACH(symbol, definitions)
        if (symbol->kind == SYM_FUNCTION && map_at(&a->originals, symbol))
            PUSH(functions, symbol);
    while (g.has_grown) {
        g.has_grown = false;
        for (int i = functions.count - 1; i >= 0; i--) {
            a->function = functions.items[i];
            walk(a->function->body, follow_pointers, &g);
        }
    }
    EACH(function, functions) {
        a->function = function;
        function->body = guarded(&g, function->body);
    }
}
