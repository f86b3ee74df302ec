#include "passes/variants.h"

static bool reaches(const Symbol *function, bool (*matches)(const Node *))
{
    return !function->is_shared && find_through_calls(function->body, matches);
}

static bool is_storage(const Node *node)
{
    return node->kind == N_STORAGE;
}

bool needs_scratch(Symbol *function)
{
    return reaches(function, is_storage);
}

bool has_marked_loop(Symbol *function)
{
    return reaches(function, is_marked);
}

void note_marked(Specialiser *s, const Node *loop, Variant kind, const char *obstacle)
{
    EACH(note, s->loop->marked)
        if (note.kind == kind && note.loc.source == loop->loc.source &&
            note.loc.offset == loop->loc.offset)
            return;
    PUSH(s->loop->marked, {loop->loc, kind, obstacle});
}

static void prepend(Nodes *nodes, int at, Node *node)
{
    PUSH(*nodes, node);
    memmove(nodes->items + at + 1, nodes->items + at,
            (size_t)(nodes->count - 1 - at) * sizeof *nodes->items);
    nodes->items[at] = node;
}

/* The argument for the scratch is a stand-in, until take_from_scratch knows what is left of it. */
void call_variant(Specialiser *s, Node *call, Variant kind, Symbol *own)
{
    Symbol *variant = variant_of(s, callee_of(call), kind);

    CALLEE(call) = make_reference(variant, call->loc);
    if (variant->scratch)
        prepend(&call->kids, 1, make_reference(variant->scratch, call->loc));
    if (variant->original && variant->variant != VARIANT_SOLO)
        prepend(&call->kids, 1, make_reference(own, call->loc));
}

static void call_solo(Node *node, void *s)
{
    if (node->kind == N_CALL && callee_of(node) && !callee_of(node)->original &&
        !callee_of(node)->scalar)
        call_variant(s, node, VARIANT_SOLO, NULL);
}

static Symbol *copy_of(const Specialiser *s, Symbol *function, Variant kind)
{
    Symbol *copy = NEW(Symbol);

    *copy = (Symbol){.kind = SYM_FUNCTION,
                     .name = function->name,
                     .type = function->type,
                     .loc = function->loc,
                     .body = copy_tree(function->body),
                     .is_defined = true,
                     .original = function,
                     .variant = kind,
                     .takes_blocks = function == s->loop->function};
    if (kind != VARIANT_SOLO)
        PUSH(copy->params, make_local(kind == VARIANT_SIMD ? "isa" : "team", integer_type(4, true),
                                      function->loc));
    if (s->uses_scratch && (kind == VARIANT_TEAM || needs_scratch(function)))
        PUSH(copy->params,
             copy->scratch = make_local("scratch", pointer_to(&char_type), function->loc));
    EACH(param, function->params)
        PUSH(copy->params, param);
    return copy;
}

Symbol *variant_of(Specialiser *s, Symbol *function, Variant kind)
{
    const char *key = format("%p %d", (void *)function, kind);
    Symbol *copy = map_get(&s->variants, key);

    if (copy)
        return copy;
    if (kind == VARIANT_SOLO ? !s->uses_scratch || !needs_scratch(function)
                             : !has_marked_loop(function))
        copy = kind == VARIANT_SOLO ? function : variant_of(s, function, VARIANT_SOLO);
    map_put(&s->variants, key, copy ? copy : copy_of(s, function, kind));
    if (copy)
        return copy;
    copy = map_get(&s->variants, key);
    if (kind != VARIANT_SOLO &&
        !(kind == VARIANT_SIMD ? rewrite_for_simd : rewrite_for_team)(s, copy)) {
        map_put(&s->variants, key, variant_of(s, function, VARIANT_SOLO));
        return map_get(&s->variants, key);
    }
    walk(copy->body, call_solo, s);
    if (copy->scratch)
        take_from_scratch(copy, copy->scratch);
    return copy;
}

typedef struct Refusal {
    Specialiser *specialiser;
    Variant kind;
    const char *obstacle;
} Refusal;

static void refuse_marked(Node *node, void *refusal)
{
    const Refusal *r = refusal;

    if (is_marked(node))
        note_marked(r->specialiser, node, r->kind, r->obstacle);
}

/* Gives a reason to each marked loop that has none yet. */
static void refuse_rest(Specialiser *s, Variant kind, const char *obstacle)
{
    Symbols reached = reachable((Symbols){&s->loop->function, 1, 1});

    EACH(symbol, reached)
        walk(symbol->body, refuse_marked, &(Refusal){s, kind, obstacle});
}

static void find_team(Specialiser *s)
{
    Loop *loop = s->loop;
    int notes = loop->marked.count;
    Symbol *team = variant_of(s, loop->function, VARIANT_TEAM);

    if (team->variant == VARIANT_TEAM && !measure_scratch(loop, team, &loop->team_rooms)) {
        loop->team = team;
    } else if (team->variant == VARIANT_TEAM) {
        loop->marked.count = notes;
        refuse_rest(s, VARIANT_TEAM, "its function's local arrays cannot be shared");
    }
}

/* Local arrays go in scratch memory if their lengths are known before the call: a GPU has no other
 * place for them, and a large one would overflow a thread's stack. */
static void find_solo(Specialiser *s, unsigned targets, Diag *diag)
{
    Loop *loop = s->loop;
    const Node *array = NULL;

    loop->solo = variant_of(s, loop->function, VARIANT_SOLO);
    if ((array = measure_scratch(loop, loop->solo, &loop->rooms))) {
        *s = (Specialiser){.loop = loop};
        loop->solo = loop->function;
        loop->rooms = (Rooms){0};
    }
    Symbols reached = reachable((Symbols){&loop->solo, 1, 1});
    EACH(symbol, reached)
        array = array ? array : find_node(symbol->body, is_storage);
    if (!array || !(targets & DEVICE_TARGETS))
        return;
    diag_error(diag, array->loc,
               "on %s, the length of a local array must follow from the sizes of '%s', through "
               "calls by name and without recursion",
               target_list(targets & DEVICE_TARGETS), loop->function->name);
    diag_note(diag, loop->annotation->loc,
              "add 'targets = (cpu, parallel)' to keep it off the GPU");
}

/* Whether it is a loop that carries a floating-point variable from one turn to the next, as a sum
 * does. C compilers vectorise the rest of such a loop, and on Intel's processors the steps that
 * stay scalar then lose an adder to the 512-bit instructions. */
static bool carries_real(const Node *node)
{
    if (node->kind != N_LOOP)
        return false;
    Symbols assigned = assigned_in(node), declared = declared_in(BODY(node));
    EACH(variable, assigned)
        if (variable->type->kind == TY_FLOAT && !has_symbol(declared, variable))
            return true;
    return false;
}

void specialise_gufunc(Loop *loop, unsigned targets, Diag *diag)
{
    Specialiser s = {.loop = loop, .uses_scratch = true};
    const char *obstacle = loop->flags & UF_LOOP_IN_ORDER ? "its function has effects"
                           : loop->may_recurse            ? "its function may recurse"
                                                          : NULL;

    find_solo(&s, targets, diag);
    loop->simd = loop->solo;
    if (targets & HOST_TARGETS && !obstacle && !loop->is_heavy)
        loop->simd = variant_of(&s, loop->function, VARIANT_SIMD);
    loop->avoids_avx512 = loop->simd == loop->solo && reaches(loop->function, carries_real);
    if (targets & HOST_TARGETS)
        refuse_rest(&s, VARIANT_SIMD,
                    obstacle         ? obstacle
                    : loop->is_heavy ? "there is too much code to inline"
                                     : "it is inside another that is shared");
    if (targets & DEVICE_TARGETS && !obstacle && diag->errors == 0)
        find_team(&s);
    if (targets & DEVICE_TARGETS)
        refuse_rest(
            &s, VARIANT_TEAM,
            obstacle ? obstacle
                     : "it is inside another that is shared, or in a call that one thread makes");
    for (int k = loop->nin; k < loop->operands.count; k++) {
        Operand *operand = &loop->operands.items[k];
        operand->needs_zeroing = operand->is_pointer && !is_overwritten(loop, *operand);
    }
    if (targets & DEVICE_TARGETS && !obstacle && !has_marked_loop(loop->function))
        warn_of_unmarked(loop, diag);
}
