/* Lists the frozen objects that a device needs a copy of. Their pointers must then point to the
 * device's own objects, so each side gets a function that says where those are:
 *
 *     void locate(void *addresses[]) { addresses[0] = &table; addresses[1] = &current; ... }
 */
#include "adapt/adapter.h"

/* A string gets a name, so that each side can say where its own is. */
static Node *with_named_strings(Node *node)
{
    if (!node || calls_library(node, "printf __assert_fail"))
        return node;
    if (node->kind != N_CAST || OPERAND(node)->kind != N_STRING) {
        EACH(kid, node->kids)
            KID(node, kid_at) = with_named_strings(kid);
        return node;
    }
    const Node *string = OPERAND(node);
    Symbol *table = new_global("text", qualified(string->type, true, false), string->loc);
    table->body = make_leaf(N_INIT, table->type, table->loc);
    for (int64_t at = 0; at < string->type->length; at++)
        PUSH(table->body->kids, make_number(string->type->base, string->text[at], table->loc));
    return convert(convert(refer_to(table), decayed(table->type)), node->type);
}

static bool suits_a_device(Symbol *object)
{
    Symbols reached = reachable_from(object);

    EACH(symbol, reached)
        if (symbol->kind != SYM_GLOBAL || !symbol->is_defined || symbol->type->size <= 0 ||
            holds(symbol->type, is_long_double) || symbol->treatment == AS_PRIVATE)
            return false;
    return true;
}

static Symbol *locator_of(Symbols objects)
{
    Symbol *locate = void_function("locate", objects.items[0]->loc);
    const Type *address = pointer_to(&void_type);
    Symbol *list = new_parameter(locate, "addresses", pointer_to(address));

    retype(locate, &void_type);
    locate->body = make_leaf(N_BLOCK, NULL, locate->loc);
    EACH(object, objects) {
        Node *entry = make_node(N_INDEX, address, locate->loc, refer_to(list),
                                make_number(&int_type, object_at, locate->loc));
        PUSH(locate->body->kids,
             make_assignment(entry, convert(make_address(refer_to(object)), address)));
    }
    return locate;
}

/* What frozen pointers may lead to. */
static void add_pointees(Program *program)
{
    DeviceState *state = &program->on_device;
    Symbols reached = reachable_from(program->start);

    EACH(symbol, reached)
        symbol->body = with_named_strings(symbol->body);
    EACH(object, program->frozen)
        if (suits_a_device(object))
            add_symbol(&state->objects, object);
    add_symbol(&state->objects, program->kept);
    state->copied = state->objects.count;
    reached = reachable_from(program->start);
    EACH(symbol, reached)
        if (suits_a_device(symbol))
            add_symbol(&state->objects, symbol);
}

static bool may_lead_to_function(const Type *type)
{
    const Type *pointee = is_pointer(type) ? innermost(type->base) : &int_type;

    return pointee->kind == TY_FUNCTION || pointee->kind == TY_VOID || holds(pointee, is_pointer) ||
           (pointee->kind == TY_RECORD && !pointee->record->is_complete);
}

/* qsort keeps no pointer to its comparison. */
static void add_if_kept(Node *node, void *functions)
{
    const Symbol *callee = node->kind == N_CALL ? callee_of(node) : NULL;

    if (callee && !callee->is_defined && is_one_of(callee->name, "qsort bsearch"))
        return;
    EACH(kid, node->kids)
        if (kid && kid->kids.count == 1 && kid->kind != N_CALL && names_function(OPERAND(kid)))
            add_symbol(functions, OPERAND(kid)->symbol);
}

/* We would not know which functions such a call may reach. */
static void refuse_frozen_calls(const Program *program, Loop *loop, Symbols reached, Diag *diag)
{
    Symbols at_start = reachable_from(program->start), pointed_to = {0};

    /* A scalar's initialiser has no parent, so each body gets one. */
    EACH(symbol, at_start)
        walk(make_node(N_BLOCK, NULL, symbol->loc, symbol->body), add_if_kept, &pointed_to);
    EACH(symbol, reached) {
        const Node *call = pointed_to.count > 0 ? find_node(symbol->body, is_indirect_call) : NULL;
        if (!call || loop->annotation->is_faulty)
            continue;
        diag_error(diag, call->loc,
                   "this pointer may be one that UF_INIT has set, as to '%s', and frozen state "
                   "cannot hold functions; make the choice in a function, and use UF_REPLACE",
                   pointed_to.items[0]->name);
        diag_note(diag, loop->annotation->loc, "'%s' reaches it", loop->function->name);
        blame(loop, diag, diag->errors - 1);
    }
}

void list_device_state(Program *program, Diag *diag)
{
    DeviceState *state = &program->on_device;
    bool has_pointers = false;

    for (int i = 0; program->start && i < program->loops.count; i++) {
        Loop *loop = program->loops.items[i];
        Symbols reached = reachable_from(loop->function);
        EACH(object, program->frozen) {
            if (!has_symbol(reached, object))
                continue;
            if (holds(object->type, may_lead_to_function))
                refuse_frozen_calls(program, loop, reached, diag);
            if (!(loop->targets & DEVICE_TARGETS))
                continue;
            loop->flags |= UF_LOOP_FROZEN;
            add_symbol(&state->objects, object);
            has_pointers |= holds(object->type, is_pointer);
        }
    }
    state->copied = state->objects.count;
    if (has_pointers)
        add_pointees(program);
    if (state->objects.count > 0)
        state->locate = locator_of(state->objects);
}
