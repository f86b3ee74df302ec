/* A constructor or a destructor comes with the ufuncs if it works on their state. If the program
 * links the user's file too, the file's own runs, and ours must not repeat its work. So for
 *
 *     int squares[16];
 *     __attribute__((constructor)) void fill(void) { ... }
 *
 * we add
 *
 *     __attribute__((constructor)) static void start(void) { if (squares is ours) fill(); }
 */
#include "analysis/uses.h"
#include "check/check.h"

static bool has_outside_code(Symbols symbols, bool counts_system)
{
    EACH(symbol, symbols)
        if (symbol->kind == SYM_FUNCTION && !symbol->is_defined &&
            (counts_system || !position_of(symbol->loc).is_system))
            return true;
    return false;
}

static bool works_on(Symbol *constructor, Symbols used)
{
    Symbols own = reachable_from(constructor);

    EACH(symbol, own)
        if (is_mutable(symbol) && has_symbol(used, symbol))
            return true;
    /* Outside code may have state that we cannot see, as srand and rand have. But a ufunc that
     * needs only the C library must not come to need more. */
    if (has_outside_code(own, false))
        return has_outside_code(used, false);
    return has_outside_code(own, true) && has_outside_code(used, true);
}

static bool can_copy(Symbol *constructor)
{
    Symbols own = reachable_from(constructor);

    EACH(symbol, own)
        if (find_node(symbol->body, is_unsupported))
            return false;
    return true;
}

/* All that it reaches, also by way of code that we could not read. */
static Symbols may_reach(Symbol *constructor)
{
    Symbols roots = {0}, own = {0};

    PUSH(roots, constructor);
    for (int known = 0; known < roots.count;) {
        known = roots.count;
        own = reachable(roots);
        EACH(symbol, own)
            EACH(named, symbol->named)
                add_symbol(&roots, named);
    }
    return own;
}

/* The state that it sets up is left for the program to define, so that it links only with the file.
 */
static void leave_to_program(Symbol *constructor, Symbols used, Diag *diag)
{
    Symbols own = may_reach(constructor);

    EACH(symbol, used) {
        if (!is_mutable(symbol) || !has_symbol(own, symbol))
            continue;
        if (!symbol->link_name)
            diag_error(diag, constructor->loc,
                       "the constructor '%s' sets up state that a ufunc uses, but has code that "
                       "ufuncc cannot copy; compile this file by itself, and give its object file",
                       constructor->name);
        symbol->is_defined = false;
        symbol->body = NULL;
    }
}

/* One that was read under several bindings of uf_t may have come out differently for each. */
static bool is_among(Symbol *constructor, Symbols others, Symbols used)
{
    Symbols own = reachable_from(constructor);

    EACH(other, others) {
        if (other->loc.source != constructor->loc.source ||
            other->loc.offset != constructor->loc.offset)
            continue;
        Symbols theirs = reachable_from(other);
        bool adds_state = false;
        EACH(symbol, own)
            adds_state |=
                is_mutable(symbol) && has_symbol(used, symbol) && !has_symbol(theirs, symbol);
        if (!adds_state)
            return true;
    }
    return false;
}

Symbols find_constructors(Program *program, Diag *diag)
{
    Symbols candidates = {0}, found = {0};

    EACH(symbol, program->symbols)
        if (symbol->hooks.count > 0 && symbol->body)
            PUSH(candidates, symbol);
    /* One constructor may need another. */
    for (int known = -1; candidates.count > 0 && known < found.count;) {
        Symbols used = reachable(roots_of(program));
        known = found.count;
        EACH(candidate, candidates) {
            if (!can_copy(candidate)) {
                if (!strstr(join(candidate->hooks, " "), "constructor"))
                    continue;
                leave_to_program(candidate, used, diag);
            } else if (works_on(candidate, used) && !is_among(candidate, found, used)) {
                PUSH(found, candidate);
                PUSH(program->exports, candidate);
            }
        }
    }
    return found;
}

/* An object that stands for a name in the program, whatever it is the name of. */
static Symbol *stand_in(const Symbol *like, const char *link_name, const char *attribute)
{
    Symbol *symbol = NEW(Symbol);

    *symbol = (Symbol){.kind = SYM_GLOBAL,
                       .name = format("%s_witness", like->name),
                       .type = &char_type,
                       .loc = like->loc,
                       .link_name = link_name};
    PUSH(symbol->attributes, attribute);
    return symbol;
}

/* The C compiler takes two names for two addresses, unless it cannot see where one came from. */
static Node *address_of(Symbol *symbol)
{
    const Type *type = pointer_to(&void_type);
    return make_helper(HELP_PINNED, type, symbol->loc,
                       convert(make_address(refer_to(symbol)), type));
}

/* Whether the program has left our weak definition of an object in place. */
static Node *is_ours(Symbol *object)
{
    Symbol *own = stand_in(object, NULL, format("alias(\"%s\")", object->link_name));
    return make_binary(OP_EQUAL, &int_type, address_of(object), address_of(own));
}

/* The longest of a file's names that we do not define, as the least likely to be another's too. */
static const char *telling_name(const Symbol *constructor, Symbols used)
{
    const char *longest = "";

    EACH(name, constructor->neighbours) {
        bool is_taken = false;
        EACH(symbol, used)
            is_taken |= (symbol->is_shared || !symbol->is_defined) && symbol->link_name &&
                        equal(symbol->link_name, name);
        if (!is_taken && strlen(name) > strlen(longest))
            longest = name;
    }
    return longest;
}

/* Whether our copy of a constructor is to run; NULL if it always is. */
static Node *condition_for(Symbol *constructor, Symbols used_by_loops, Symbols used)
{
    Symbols own = reachable_from(constructor);
    Symbol *object = NULL;

    EACH(symbol, own) {
        if (is_mutable(symbol) && !symbol->link_name && has_symbol(used_by_loops, symbol))
            return NULL; /* no one else can set up our copy of a static */
        bool is_witness =
            symbol->kind == SYM_GLOBAL && symbol->is_shared && !symbol->is_thread_local;
        if (is_witness && (!object || symbol->loc.source == constructor->loc.source))
            object = symbol;
    }
    const char *name = telling_name(constructor, used);
    if (object && (object->loc.source == constructor->loc.source || !*name))
        return is_ours(object);
    return *name ? make_unary(OP_NOT, &int_type, address_of(stand_in(constructor, name, "weak")))
                 : NULL;
}

static Symbol *starter_of(Symbol *constructor, Node *condition)
{
    Loc loc = constructor->loc;
    Symbol *starter = NEW(Symbol);
    Type *type = NEW(Type);
    Node *call = make_node(N_CALL, constructor->type->base, loc, refer_to(constructor));

    *type = *constructor->type;
    type->base = &void_type;
    *starter = (Symbol){.kind = SYM_FUNCTION,
                        .name = format("start_%s", constructor->name),
                        .type = type,
                        .loc = loc,
                        .is_defined = true,
                        .attributes = constructor->hooks};
    EACH(param, constructor->params) {
        PUSH(starter->params, make_local(param->name, param->type, loc));
        PUSH(call->kids, refer_to(starter->params.items[param_at]));
    }
    starter->body = make_node(N_BLOCK, NULL, loc,
                              condition ? make_node(N_IF, NULL, loc, condition, call, NULL) : call);
    return starter;
}

/* C compilers run those of one file in the order of their definitions. */
static Symbols in_order(Symbols constructors)
{
    for (int i = 1; i < constructors.count; i++) {
        for (int j = 0; j < i; j++) {
            Symbol *later = constructors.items[i], *earlier = constructors.items[j];
            if (later->loc.source == earlier->loc.source &&
                later->loc.offset < earlier->loc.offset) {
                constructors.items[j] = later;
                constructors.items[i] = earlier;
            }
        }
    }
    return constructors;
}

void start_constructors(Program *program, Symbols constructors)
{
    Symbols functions = {0};

    if (constructors.count == 0)
        return;
    EACH(loop, program->loops)
        PUSH(functions, loop->function);
    Symbols used_by_loops = reachable(functions), used = reachable(roots_of(program));
    constructors = in_order(constructors);
    EACH(constructor, constructors)
        PUSH(program->exports,
             starter_of(constructor, condition_for(constructor, used_by_loops, used)));
}
