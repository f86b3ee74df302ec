/* Follows addresses through pointer variables and calls, whatever the order of the statements. An
 * address in the initialiser of a static table is followed too. One that goes anywhere else
 * escapes, unless it is that of something const. */
#include "passes/passes.h"

/* What becomes of an object, or of what a pointer points to. */
typedef struct Fate {
    int bits;
    Symbol *holder; /* the pointer variable that gets its address */
    Loc loc;
} Fate;

static void visit(Node *node, Symbols *seen);
static void visit_pointer(Node *node, Fate fate, Symbols *seen);

static bool add_uses(Uses *to, Uses more)
{
    int fresh = more.bits & ~to->bits;

    if (fresh & USE_WRITE)
        to->write = more.write;
    if (fresh & USE_OFFSET)
        to->offset = more.offset;
    to->bits |= fresh;
    return fresh != 0;
}

static void record(Symbol *symbol, bool of_pointee, Fate fate, Symbols *seen)
{
    add_uses(of_pointee ? &symbol->pointee : &symbol->own, (Uses){fate.bits, fate.loc, fate.loc});
    if (!fate.holder)
        return;
    if (symbol->flows_to.count + symbol->pointee_flows_to.count == 0)
        PUSH(*seen, symbol);
    PUSH(*(of_pointee ? &symbol->pointee_flows_to : &symbol->flows_to), fate.holder);
}

static Symbol *new_relay(int relays)
{
    Symbol *relay = NEW(Symbol);

    relay->relays = relays;
    return relay;
}

/* The fate of an object from which a pointer is read, given that of what the pointer points to. */
static Fate loaded(Fate of_pointee, Symbols *seen)
{
    Symbol *relay = new_relay(USE_LEAK);

    record(relay, true, of_pointee, seen);
    return (Fate){USE_READ, relay, of_pointee.loc};
}

/* Pointers that are copied or reinterpreted along with an object are lost from sight. */
static int leak_of(const Type *type)
{
    return holds(type, is_pointer) ? USE_LEAK : 0;
}

static Fate stepped(Fate fate, const Node *steps)
{
    if (steps->kind != N_INT || steps->integer != 0)
        fate.bits |= USE_OFFSET;
    fate.loc = fate.loc.source ? fate.loc : steps->loc;
    return fate;
}

static void visit_object(Node *node, Fate fate, Symbols *seen)
{
    if (node->kind == N_SYMBOL) {
        record(node->symbol, false, fate, seen);
    } else if (node->kind == N_MEMBER || is_op(node, N_UNARY, "__real__") ||
               is_op(node, N_UNARY, "__imag__")) {
        const Type *whole = KID(node, 0)->type;
        fate.bits |= whole->kind == TY_RECORD && whole->record->is_union ? leak_of(whole) : 0;
        visit_object(KID(node, 0), fate, seen);
    } else if (node->kind == N_INDEX) {
        visit_pointer(KID(node, 0), stepped(fate, KID(node, 1)), seen);
        visit(KID(node, 1), seen);
    } else if (is_op(node, N_UNARY, "*")) {
        visit_pointer(KID(node, 0), fate, seen);
    } else {
        EACH(kid, node->kids)
            visit(kid, seen);
    }
}

static bool is_object(const Node *node)
{
    return node->kind == N_SYMBOL || node->kind == N_MEMBER || node->kind == N_INDEX ||
           is_op(node, N_UNARY, "*");
}

/* Where we lose sight of a pointer, its type is all that we know. */
static Fate lost(const Node *pointer, int bits_if_writable)
{
    const Type *pointee = pointer->type->base;
    return (Fate){USE_READ | leak_of(pointee) |
                      (innermost(pointee)->is_const ? 0 : bits_if_writable),
                  NULL, pointer->loc};
}

static bool is_pointer_variable(const Symbol *symbol)
{
    return symbol->kind == SYM_LOCAL && symbol->type->kind == TY_POINTER;
}

static void visit_stored(Node *value, Symbol *variable, Symbols *seen)
{
    if (value && variable && is_pointer_variable(variable))
        visit_pointer(value, (Fate){.holder = variable}, seen);
    else
        visit(value, seen);
}

static void visit_update(Node *node, Symbols *seen)
{
    Node *target = KID(node, 0);
    bool replaces = is_op(node, N_ASSIGN, "=");

    visit_object(target, (Fate){USE_WRITE | (replaces ? 0 : USE_READ), NULL, node->loc}, seen);
    if (!replaces && target->kind == N_SYMBOL && is_pointer_variable(target->symbol))
        record(target->symbol, true, (Fate){USE_OFFSET, NULL, node->loc}, seen);
    if (node->kind == N_ASSIGN)
        visit_stored(KID(node, 1), replaces && target->kind == N_SYMBOL ? target->symbol : NULL,
                     seen);
}

static void visit_call(Node *node, Symbols *seen)
{
    const Symbol *callee = callee_of(node);

    visit(KID(node, 0), seen);
    for (int i = 1; i < node->kids.count; i++)
        visit_stored(KID(node, i),
                     callee && i <= callee->params.count ? callee->params.items[i - 1] : NULL,
                     seen);
}

/* The pointer that a library function returns, if any, is into its first argument. */
static void visit_builtin(Node *node, Fate of_result, Symbols *seen)
{
    EACH(argument, node->kids) {
        if (argument->type->kind != TY_POINTER) {
            visit(argument, seen);
            continue;
        }
        Fate fate = lost(argument, node->library->flags & LIB_WRITES ? USE_WRITE : 0);
        if (argument_at == 0) {
            fate.bits |= of_result.bits;
            fate.holder = of_result.holder;
        }
        visit_pointer(argument, fate, seen);
    }
}

static void visit_pointer(Node *node, Fate fate, Symbols *seen)
{
    if (node->kind == N_SYMBOL && is_pointer_variable(node->symbol)) {
        record(node->symbol, true, fate, seen);
    } else if (is_op(node, N_UNARY, "&") ||
               (node->kind == N_CAST && KID(node, 0)->type->kind == TY_ARRAY)) {
        visit_object(KID(node, 0), fate, seen);
    } else if (node->kind == N_CAST && KID(node, 0)->type->kind == TY_POINTER) {
        /* Steps through the parts of an object, as through its bytes, need not leave it. */
        bool narrows = node->type->base->size < KID(node, 0)->type->base->size;
        if (narrows && (!fate.holder || fate.holder->relays))
            fate.bits &= ~USE_OFFSET;
        else if (narrows)
            fate = lost(node, USE_ESCAPE);
        if (!same_type(node->type->base, KID(node, 0)->type->base))
            fate.bits |= leak_of(KID(node, 0)->type->base);
        visit_pointer(KID(node, 0), fate, seen);
    } else if (is_op(node, N_BINARY, "+") || is_op(node, N_BINARY, "-")) {
        int side = KID(node, 1)->type->kind == TY_POINTER;
        visit_pointer(KID(node, side), stepped(fate, KID(node, !side)), seen);
        visit(KID(node, !side), seen);
    } else if (node->kind == N_CHOICE || is_op(node, N_BINARY, ",")) {
        visit(KID(node, 0), seen);
        for (int i = 1; i < node->kids.count; i++)
            visit_pointer(KID(node, i), fate, seen);
    } else if (is_update(node)) {
        visit_update(node, seen);
        visit_pointer(KID(node, 0), fate, seen);
    } else if (node->kind == N_BUILTIN) {
        visit_builtin(node, fate, seen);
    } else if (node->kind == N_CALL) {
        visit_call(node, seen);
    } else {
        visit_object(node, loaded(fate, seen), seen);
    }
}

/* Whether a pointer that is kid i of `node` is only tested, compared or thrown away. */
static bool only_looks(const Node *node, int i)
{
    switch (node->kind) {
    case N_BINARY:
    case N_UNARY:
        return true;
    case N_CAST:
        return node->type->kind == TY_VOID || node->type->kind == TY_BOOL;
    case N_CHOICE:
        return i == 0;
    default:
        return !node->type && node->kind != N_RETURN;
    }
}

static void visit(Node *node, Symbols *seen)
{
    if (!node)
        return;
    if (node->type && node->type->kind == TY_POINTER) {
        visit_pointer(node, lost(node, USE_ESCAPE), seen);
    } else if (is_object(node)) {
        visit_object(node, (Fate){.bits = USE_READ | leak_of(node->type)}, seen);
    } else if (is_update(node)) {
        visit_update(node, seen);
    } else if (node->kind == N_CALL) {
        visit_call(node, seen);
    } else if (node->kind == N_BUILTIN) {
        visit_builtin(node, (Fate){0}, seen);
    } else if (node->kind == N_DECLARE) {
        visit_stored(KID(node, 0), node->symbol, seen);
    } else if (node->kind == N_ASSEMBLY) {
        EACH(operand, node->kids) {
            visit(operand, seen);
            if (operand_at < node->integer)
                visit_object(operand, (Fate){USE_WRITE, NULL, node->loc}, seen);
        }
    } else if (node->kind == N_BLOCK_VALUE) {
        EACH(statement, KID(node, 0)->kids)
            visit(statement, seen);
    } else {
        EACH(kid, node->kids) {
            if (kid && kid->type && kid->type->kind == TY_POINTER && only_looks(node, kid_at))
                visit_pointer(kid, (Fate){0}, seen);
            else
                visit(kid, seen);
        }
    }
}

static void visit_table(Node *initialiser, Symbol *relay, Symbols *seen)
{
    if (initialiser && initialiser->kind == N_INIT) {
        EACH(item, initialiser->kids)
            visit_table(item, relay, seen);
    } else if (initialiser && is_pointer(initialiser->type) &&
               lost(initialiser, USE_ESCAPE).bits != USE_READ) {
        visit_pointer(initialiser, (Fate){USE_READ, relay, initialiser->loc}, seen);
    } else {
        visit(initialiser, seen);
    }
}

static void visit_definition(Symbol *symbol, Symbols *seen)
{
    if (symbol->kind == SYM_FUNCTION || symbol->link_name || !leak_of(symbol->type)) {
        visit(symbol->body, seen);
        return;
    }
    Symbol *relay = new_relay(USE_ESCAPE | USE_LEAK);
    relay->peer = symbol;
    visit_table(symbol->body, relay, seen);
}

/* What a holder of an address does to the object there. */
static Uses uses_by(const Symbol *holder)
{
    if (!holder->relays)
        return holder->pointee;
    int writes = holder->peer ? holder->peer->own.bits & (USE_ESCAPE | USE_LEAK)
                              : holder->pointee.bits & (USE_WRITE | USE_ESCAPE | USE_LEAK);
    return (Uses){.bits = writes ? holder->relays : 0};
}

/* A pointer whose own address is taken can be read and used unseen. */
static void note_exposed_pointer(Node *node, void *unused)
{
    (void)unused;
    if (is_op(node, N_UNARY, "&") && KID(node, 0)->kind == N_SYMBOL &&
        is_pointer_variable(KID(node, 0)->symbol))
        KID(node, 0)->symbol->pointee.bits |= lost(KID(node, 0), USE_ESCAPE).bits;
}

bool is_unsupported(const Node *node)
{
    const Type *type = node->kind == N_DECLARE ? node->symbol->type : node->type;
    return node->kind == N_UNSUPPORTED || (type && find_type(type, is_unsupported_type));
}

/* Code that we could not read may do anything with what it is given or can name. */
static void assume_the_worst(const Program *program)
{
    int unreadable = fresh_mark();

    EACH(symbol, program->symbols) {
        if (!find_node(symbol->body, is_unsupported))
            continue;
        symbol->mark = unreadable;
        EACH(param, symbol->params)
            param->pointee.bits |= USE_ESCAPE | USE_LEAK;
    }
    EACH(symbol, program->symbols)
        EACH(user, symbol->users)
            if (user->mark == unreadable && user != symbol)
                symbol->own.bits |= USE_ESCAPE;
}

void analyse_uses(Program *program)
{
    Symbols sources = {0};

    EACH(symbol, program->symbols) {
        visit_definition(symbol, &sources);
        walk(symbol->body, note_exposed_pointer, NULL);
    }
    assume_the_worst(program);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = sources.count - 1; i >= 0; i--) {
            Symbol *source = sources.items[i];
            EACH(holder, source->flows_to)
                changed |= add_uses(&source->own, uses_by(holder));
            EACH(holder, source->pointee_flows_to)
                changed |= add_uses(&source->pointee, uses_by(holder));
        }
    }
}

bool is_mutable(const Symbol *global)
{
    const Type *element = innermost(global->type);

    if (global->kind != SYM_GLOBAL)
        return false;
    if (element->is_const)
        return element->is_volatile && !global->is_defined;
    return global->link_name || global->own.bits & (USE_WRITE | USE_ESCAPE);
}
