/* Follows addresses through pointer variables and calls, whatever the order of the statements. An
 * address in the initialiser of a static table is followed too. One that goes anywhere else
 * escapes. As a pointer to const it is only lost, which is harmless unless the program also casts
 * const away and writes. */
#include "analysis/uses.h"

/* What becomes of an object, or of what a pointer points to. */
typedef struct Fate {
    int bits;
    Symbol *holder; /* the pointer variable that gets its address */
    Loc loc;
    bool is_of_member; /* so steps from there do not lead to the next of the whole */
} Fate;

/* Where a symbol's address and value go. */
typedef struct Flow {
    Symbol *symbol;
    Symbols of_address, of_value; /* the pointers that get them */
    Symbols of_members;           /* and the addresses of members of what it points to */

    /* A relay is a stand-in for pointers in memory. */
    int relays;    /* the uses that a write through those brings; 0 for no relay */
    Symbol *table; /* that holds them, if it is known */
} Flow;

typedef struct Tracer {
    Map flows;         /* of the symbols that have any */
    LIST(Flow *) all;  /* the same, in the order in which they were met */
    Symbol *unmasked;  /* stands for the pointers to const that come from memory, or from calls */
    bool trusts_const; /* nothing is known to write through those */

    /* What loops that may have effects reach. Those share state with the program, which could write
     * through any table that it can name. For the others, only the sources count. */
    Map with_effects;
} Tracer;

static void visit(Node *node, Tracer *t);
static void visit_pointer(Node *node, Fate fate, Tracer *t);

static bool add_uses(Symbol *symbol, bool of_pointee, Uses more)
{
    Uses *to = of_pointee ? &symbol->pointee : &symbol->own;

    /* To doubt a local costs only speed. */
    if (more.bits & USE_LOST && !of_pointee && symbol->kind == SYM_LOCAL)
        more.bits |= USE_ESCAPE;
    int fresh = more.bits & ~to->bits;

    if (fresh & USE_WRITE)
        to->seen[FIRST_WRITE] = more.seen[FIRST_WRITE];
    if (fresh & USE_OFFSET)
        to->seen[FIRST_OFFSET] = more.seen[FIRST_OFFSET];
    if (fresh & USE_NEXT_RECORD)
        to->seen[FIRST_NEXT_RECORD] = more.seen[FIRST_NEXT_RECORD];

    to->bits |= fresh;
    return fresh != 0;
}

static Flow *flow_of(Symbol *symbol, Tracer *t)
{
    Flow *flow = map_at(&t->flows, symbol);

    if (!flow) {
        map_set(&t->flows, symbol, flow = NEW(Flow));
        flow->symbol = symbol;
        PUSH(t->all, flow);
    }
    return flow;
}

static void record(Symbol *symbol, bool of_pointee, Fate fate, Tracer *t)
{
    Sighting here = {fate.loc, NULL};

    add_uses(symbol, of_pointee, (Uses){fate.bits, {here, here, here}});
    if (!fate.holder)
        return;
    Flow *flow = flow_of(symbol, t);
    Symbols *of_value = fate.is_of_member ? &flow->of_members : &flow->of_value;
    PUSH(*(of_pointee ? of_value : &flow->of_address), fate.holder);
}

static Symbol *new_relay(int relays, Tracer *t)
{
    Symbol *relay = NEW(Symbol);

    flow_of(relay, t)->relays = relays;
    return relay;
}

/* The fate of an object from which a pointer is read, given that of what the pointer points to. */
static Fate loaded(Fate of_pointee, Tracer *t)
{
    Symbol *relay = new_relay(USE_LEAK, t);

    record(relay, true, of_pointee, t);
    return (Fate){.bits = USE_READ, .holder = relay, .loc = of_pointee.loc};
}

/* Pointers that are copied or reinterpreted along with an object are lost from sight. */
static int leak_of(const Type *type)
{
    return holds(type, is_pointer) ? USE_LEAK : 0;
}

static int step_of(const Node *pointer)
{
    bool is_by_records = is_pointer(pointer->type) && pointer->type->base->kind == TY_RECORD;
    return USE_OFFSET | (is_by_records ? USE_NEXT_RECORD : 0);
}

static Fate stepped(Fate fate, const Node *pointer, const Node *steps)
{
    if (steps->kind != N_INT || steps->integer != 0)
        fate.bits |= step_of(pointer);
    fate.loc = fate.loc.source ? fate.loc : steps->loc;
    return fate;
}

static void visit_object(Node *node, Fate fate, Tracer *t)
{
    if (node->kind == N_SYMBOL) {
        record(node->symbol, false, fate, t);
    } else if (node->kind == N_MEMBER || is_unary(node, OPS_PART)) {
        const Type *whole = WHOLE(node)->type;
        fate.bits |= whole->kind == TY_RECORD && whole->record->is_union ? leak_of(whole) : 0;
        fate.bits &= ~USE_NEXT_RECORD;
        fate.is_of_member = true;
        visit_object(WHOLE(node), fate, t);
    } else if (node->kind == N_INDEX) {
        visit_pointer(POINTER(node), stepped(fate, POINTER(node), INDEX(node)), t);
        visit(INDEX(node), t);
    } else if (is_unary(node, OP_DEREFERENCE)) {
        visit_pointer(OPERAND(node), fate, t);
    } else {
        EACH(kid, node->kids)
            visit(kid, t);
    }
}

static bool is_object(const Node *node)
{
    return node->kind == N_SYMBOL || node->kind == N_MEMBER || node->kind == N_INDEX ||
           is_unary(node, OP_DEREFERENCE);
}

/* Where we lose sight of a pointer, its type is all that we know. */
static Fate lost(const Tracer *t, const Node *pointer)
{
    const Type *pointee = pointer->type->base;
    bool is_safe = innermost(pointee)->is_const && t->trusts_const;

    return (Fate){.bits = USE_READ | leak_of(pointee) | (is_safe ? USE_LOST : USE_ESCAPE),
                  .loc = pointer->loc};
}

static bool is_pointer_variable(const Symbol *symbol)
{
    return symbol->kind == SYM_LOCAL && symbol->type->kind == TY_POINTER;
}

static void visit_stored(Node *value, Symbol *variable, Tracer *t)
{
    if (value && variable && is_pointer_variable(variable))
        visit_pointer(value, (Fate){.holder = variable}, t);
    else
        visit(value, t);
}

static void visit_update(Node *node, Tracer *t)
{
    Node *target = TARGET(node);
    bool replaces = is_assignment(node);

    visit_object(target, (Fate){.bits = USE_WRITE | (replaces ? 0 : USE_READ), .loc = node->loc},
                 t);
    if (!replaces && target->kind == N_SYMBOL && is_pointer_variable(target->symbol))
        record(target->symbol, true, (Fate){.bits = step_of(target), .loc = node->loc}, t);
    if (node->kind == N_ASSIGN)
        visit_stored(VALUE(node), replaces && target->kind == N_SYMBOL ? target->symbol : NULL, t);
}

static void visit_call(Node *node, Tracer *t)
{
    const Symbol *callee = callee_of(node);

    visit(CALLEE(node), t);
    for (int i = 0; i < node->kids.count - 1; i++)
        visit_stored(ARGUMENT(node, i),
                     callee && i < callee->params.count ? callee->params.items[i] : NULL, t);
}

/* The pointer that a library function returns, if any, is into its first argument. */
static void visit_builtin(Node *node, Fate of_result, Tracer *t)
{
    EACH(argument, node->kids) {
        if (argument->type->kind != TY_POINTER) {
            visit(argument, t);
            continue;
        }
        const Type *pointee = argument->type->base;
        bool writes =
            node->library && node->library->flags & LIB_WRITES && !innermost(pointee)->is_const;
        Fate fate = {.bits = USE_READ | leak_of(pointee) | (writes ? USE_WRITE : 0),
                     .loc = argument->loc};
        if (argument_at == 0) {
            fate.bits |= of_result.bits;
            fate.holder = of_result.holder;
        }
        visit_pointer(argument, fate, t);
    }
}

/* The fate of an object whose address a variable holds as that of something smaller, like a void *.
 * We no longer tell a write from an escape, but still see whether there is either. */
static Fate veiled(Fate fate, const Node *cast, Tracer *t)
{
    Fate by_type = lost(t, cast);

    if (!(by_type.bits & USE_ESCAPE))
        return by_type;
    Symbol *relay = new_relay(USE_ESCAPE, t);
    record(relay, true, fate, t);
    return (Fate){
        .bits = (by_type.bits & ~USE_ESCAPE) | USE_LOST, .holder = relay, .loc = cast->loc};
}

static void visit_cast(Node *cast, Fate fate, Tracer *t)
{
    Node *operand = OPERAND(cast);

    /* (double *)(uintptr_t)p is how const is cast away without a warning. */
    while (operand->kind == N_CAST && is_integer(operand->type))
        operand = OPERAND(operand);
    if (!is_pointer(operand->type)) {
        visit(operand, t);
        return;
    }
    const Type *to = cast->type->base, *from = operand->type->base;
    /* Steps through the parts of an object, as through its bytes, need not leave it. */
    if (to->size < from->size && (!fate.holder || flow_of(fate.holder, t)->relays))
        fate.bits &= ~USE_OFFSET;
    else if (to->size < from->size)
        fate = veiled(fate, cast, t);
    if (!same_type(to, from))
        fate.bits |= leak_of(from);
    visit_pointer(operand, fate, t);
}

/* A pointer that comes from memory or from a call could be any that was lost. */
static void visit_found(Node *pointer, Fate fate, Tracer *t)
{
    if (is_pointer(pointer->type) && innermost(pointer->type->base)->is_const)
        record(t->unmasked, true, fate, t);
    if (pointer->kind == N_CALL)
        visit_call(pointer, t);
    else
        visit_object(pointer, loaded(fate, t), t);
}

static void visit_pointer(Node *node, Fate fate, Tracer *t)
{
    if (node->kind == N_SYMBOL && is_pointer_variable(node->symbol)) {
        record(node->symbol, true, fate, t);
    } else if (takes_address(node)) {
        visit_object(OPERAND(node), fate, t);
    } else if (node->kind == N_CAST) {
        visit_cast(node, fate, t);
    } else if (is_binary(node, OPS_SUM)) {
        int side = RIGHT(node)->type->kind == TY_POINTER;

        visit_pointer(KID(node, side), stepped(fate, KID(node, side), KID(node, !side)), t);
        visit(KID(node, !side), t);
    } else if (node->kind == N_CHOICE || is_binary(node, OP_COMMA)) {
        visit(KID(node, 0), t);
        for (int i = 1; i < node->kids.count; i++)
            visit_pointer(KID(node, i), fate, t);
    } else if (is_update(node)) {
        visit_update(node, t);
        visit_pointer(TARGET(node), fate, t);
    } else if (node->kind == N_BUILTIN) {
        visit_builtin(node, fate, t);
    } else {
        visit_found(node, fate, t);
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

static void visit(Node *node, Tracer *t)
{
    if (!node)
        return;
    if (node->type && node->type->kind == TY_POINTER) {
        visit_pointer(node, lost(t, node), t);
    } else if (is_object(node)) {
        visit_object(node, (Fate){.bits = USE_READ | leak_of(node->type), .loc = node->loc}, t);
    } else if (is_update(node)) {
        visit_update(node, t);
    } else if (node->kind == N_CALL) {
        visit_call(node, t);
    } else if (node->kind == N_BUILTIN) {
        visit_builtin(node, (Fate){0}, t);
    } else if (node->kind == N_DECLARE) {
        visit_stored(INITIALISER(node), node->symbol, t);
    } else if (node->kind == N_ASSEMBLY) {
        EACH(operand, node->kids) {
            visit(operand, t);
            if (operand_at < node->integer)
                visit_object(operand, (Fate){.bits = USE_WRITE, .loc = node->loc}, t);
        }
    } else if (node->kind == N_BLOCK_VALUE) {
        EACH(statement, BODY(node)->kids)
            visit(statement, t);
    } else {
        EACH(kid, node->kids) {
            if (kid && kid->type && kid->type->kind == TY_POINTER && only_looks(node, kid_at))
                visit_pointer(kid, (Fate){0}, t);
            else
                visit(kid, t);
        }
    }
}

static void visit_table(Node *initialiser, Symbol *relay, Tracer *t)
{
    if (initialiser && initialiser->kind == N_INIT) {
        EACH(item, initialiser->kids)
            visit_table(item, relay, t);
    } else if (initialiser && is_pointer(initialiser->type) &&
               lost(t, initialiser).bits != (USE_READ | USE_LOST)) {
        visit_pointer(initialiser,
                      (Fate){.bits = USE_READ, .holder = relay, .loc = initialiser->loc}, t);
    } else {
        visit(initialiser, t);
    }
}

static void visit_definition(Symbol *symbol, Tracer *t)
{
    bool is_open =
        symbol->link_name && (!is_open_table(symbol) || map_at(&t->with_effects, symbol));

    if (symbol->kind == SYM_FUNCTION || is_open || !leak_of(symbol->type)) {
        visit(symbol->body, t);
        return;
    }
    Symbol *relay = new_relay(USE_ESCAPE | USE_LEAK, t);
    flow_of(relay, t)->table = symbol;
    visit_table(symbol->body, relay, t);
}

/* What a holder of an address does to the object there. */
static Uses uses_by(const Symbol *holder, const Tracer *t)
{
    const Flow *flow = map_at(&t->flows, holder);
    Uses uses = holder->pointee;

    for (int kind = 0; kind < SIGHTINGS; kind++)
        uses.seen[kind].through = holder;
    if (!flow || !flow->relays)
        return uses;

    bool may_write = flow->table ? flow->table->own.bits & (USE_ESCAPE | USE_LEAK)
                                 : uses.bits & (USE_WRITE | USE_ESCAPE | USE_LEAK);
    return (Uses){.bits = may_write ? flow->relays : 0};
}

/* A pointer whose own address is taken can be read and used unseen. */
static void note_exposed_pointer(Node *node, void *t)
{
    if (is_unary(node, OP_ADDRESS) && OPERAND(node)->kind == N_SYMBOL &&
        is_pointer_variable(OPERAND(node)->symbol))
        OPERAND(node)->symbol->pointee.bits |= lost(t, OPERAND(node)).bits;
}

/* Code that we could not read may do anything with what it is given or can name. */
static void assume_the_worst(const Program *program)
{
    Map unreadable = {0};

    EACH(symbol, program->symbols) {
        if (!find_node(symbol->body, is_unsupported))
            continue;
        map_add(&unreadable, symbol);
        EACH(param, symbol->params)
            param->pointee.bits |= USE_ESCAPE | USE_LEAK;
        EACH(named, symbol->named)
            named->own.bits |= USE_ESCAPE;
    }
    EACH(symbol, program->symbols)
        EACH(user, symbol->users)
            if (map_at(&unreadable, user) && user != symbol)
                symbol->own.bits |= USE_ESCAPE;
}

static void trace(Program *program, Tracer *t)
{
    EACH(symbol, program->symbols) {
        visit_definition(symbol, t);
        walk(symbol->body, note_exposed_pointer, t);
    }
    assume_the_worst(program);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = t->all.count - 1; i >= 0; i--) {
            const Flow *flow = t->all.items[i];
            EACH(holder, flow->of_address)
                changed |= add_uses(flow->symbol, false, uses_by(holder, t));
            EACH(holder, flow->of_value)
                changed |= add_uses(flow->symbol, true, uses_by(holder, t));
            EACH(holder, flow->of_members) {
                Uses uses = uses_by(holder, t);
                uses.bits &= ~USE_NEXT_RECORD;
                changed |= add_uses(flow->symbol, true, uses);
            }
        }
    }
}

void analyse_uses(Program *program)
{
    Tracer t = {.unmasked = NEW(Symbol), .trusts_const = true};
    Symbols roots = {0};

    EACH(loop, program->loops)
        if (allows_effects(loop))
            PUSH(roots, loop->function);
    Symbols reached = reachable(roots);
    EACH(symbol, reached)
        map_add(&t.with_effects, symbol);
    trace(program, &t);
    t.trusts_const = !(t.unmasked->pointee.bits & USE_WRITE);
    if (!t.trusts_const)
        trace(program, &t);
}

bool is_mutable(const Symbol *global)
{
    const Type *element = innermost(global->type);

    if (global->kind != SYM_GLOBAL || global->treatment != AS_IN_C)
        return false;
    if (element->is_const)
        return element->is_volatile && !global->is_defined;
    return global->link_name || !never_changes(global);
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

static bool holds_pointer(const Type *type)
{
    return holds(type, is_pointer);
}

bool disguises_address(const Node *node)
{
    if (node->kind == N_MEMBER) {
        const Type *whole = WHOLE(node)->type;
        return whole->kind == TY_RECORD && whole->record->is_union && holds_pointer(whole);
    }
    if (node->kind != N_CAST || node->type->kind == TY_VOID || node->type->kind == TY_BOOL)
        return false;

    const Type *to = node->type, *from = decayed(OPERAND(node)->type);
    if (is_pointer(to) != is_pointer(from))
        return !is_constant(OPERAND(node));
    return is_pointer(to) && !same_type(to->base, from->base) &&
           (holds_pointer(to->base) || holds_pointer(from->base));
}
