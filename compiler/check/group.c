/* Functions that share a name become the loops of one ufunc. */
#include "check/check.h"

/* cudasim is cuda's stand-in, so it goes wherever cuda may. */
static unsigned allowed_targets(const Annotation *annotation)
{
    unsigned targets = annotation->targets ? annotation->targets : ALL_TARGETS;
    return targets & TARGET_BIT(UF_CUDA) ? targets | TARGET_BIT(UF_CUDASIM) : targets;
}

static int64_t rank_of(Operand operand)
{
    return operand.record ? operand.record->size : operand.dtype;
}

/* Numbers come first, since the runtime counts on their order. */
static int compare_loops(const Loop *a, const Loop *b)
{
    for (int records = 0; records <= 1; records++) {
        EACH(own, a->operands) {
            Operand other = b->operands.items[own_at];
            if ((own.record != NULL) == records && rank_of(own) != rank_of(other))
                return rank_of(own) < rank_of(other) ? -1 : 1;
        }
    }
    return 0;
}

/* All that a call from C says of its structs is their size. */
static bool has_lookalike(const Loop *a, const Loop *b, Diag *diag)
{
    EACH(own, a->operands) {
        Operand other = b->operands.items[own_at];
        if (!own.record || own.record->record == other.record->record ||
            own.record->size != other.record->size)
            continue;
        diag_error(diag, b->annotation->loc,
                   "'%s' is '%s' in one loop and '%s' in another, which a call cannot tell apart, "
                   "because they have the same size; make two ufuncs of them",
                   own.name, type_name_of(own), type_name_of(other));
        return true;
    }
    return false;
}

static bool same_default(const Node *a, const Node *b)
{
    if (!a || !b || a->kind != b->kind)
        return a == b;
    return a->kind == N_STRING ? equal(a->text, b->text) : a->integer == b->integer;
}

static const char *disagreement(const Loop *a, const Loop *b)
{
    bool alike = a->operands.count == b->operands.count;

    for (int k = 0; alike && k < a->operands.count; k++)
        alike = a->operands.items[k].role == b->operands.items[k].role &&
                !a->operands.items[k].record == !b->operands.items[k].record &&
                a->operands.items[k].is_string == b->operands.items[k].is_string;
    if (!alike)
        return "inputs and outputs";
    for (int k = 0; k < a->operands.count; k++)
        if (!same_default(a->operands.items[k].fallback, b->operands.items[k].fallback))
            return "'defaults'";
    if (!equal(a->signature ? a->signature->text : "", b->signature ? b->signature->text : ""))
        return "signature, with the same names";
    if (allowed_targets(a->annotation) != allowed_targets(b->annotation))
        return "'targets'";
    return a->annotation->status != b->annotation->status ? "'status'" : NULL;
}

/* Keeps the loops in the order in which a call tries them. */
static void add_loop(Ufunc *ufunc, Loop *loop, Diag *diag)
{
    EACH(other, ufunc->loops) {
        const char *differing = disagreement(other, loop);
        if (differing)
            diag_error(diag, loop->annotation->loc,
                       "the functions of ufunc '%s' must have the same %s", ufunc->name, differing);
        else if (has_lookalike(other, loop, diag))
            return;
        else if (compare_loops(other, loop) != 0)
            continue;
        else if (other->annotation == loop->annotation)
            diag_error(diag, loop->annotation->loc,
                       "'types' gives '%s' the loop %s twice: use uf_t in its prototype",
                       ufunc->name, loop_signature(loop));
        else
            diag_error(diag, loop->annotation->loc, "ufunc '%s' already has a loop %s", ufunc->name,
                       loop_signature(loop));
        if (other->annotation != loop->annotation)
            diag_note(diag, other->annotation->loc, "the other is here");
        return;
    }
    PUSH(ufunc->loops, loop);
    for (int i = ufunc->loops.count - 1;
         i > 0 && compare_loops(ufunc->loops.items[i - 1], loop) > 0; i--) {
        ufunc->loops.items[i] = ufunc->loops.items[i - 1];
        ufunc->loops.items[i - 1] = loop;
    }
}

void group_loops(Program *program, Diag *diag)
{
    unsigned targets = program->targets;
    Map by_name = {0};

    EACH(loop, program->loops) {
        const Annotation *annotation = loop->annotation;
        const char *name = annotation->name ? annotation->name : loop->function->name;
        Ufunc *ufunc = map_get(&by_name, name);
        if (!ufunc) {
            ufunc = NEW(Ufunc);
            *ufunc = (Ufunc){.name = name, .targets = targets & allowed_targets(annotation)};
            map_put(&by_name, name, ufunc);
            PUSH(program->ufuncs, ufunc);
            if (equal(name, "uf"))
                diag_error(diag, annotation->loc,
                           "a ufunc cannot be named 'uf', which is the runtime's prefix; add 'name "
                           "= ...'");
            if (ufunc->targets == 0)
                diag_warning(diag, annotation->loc,
                             "no call of '%s' can succeed: it is only for %s, and --targets has %s",
                             name, target_list(annotation->targets), target_list(targets));
        }
        int errors = diag->errors;
        loop->targets = ufunc->targets;
        add_loop(ufunc, loop, diag);
        blame(loop, diag, errors);
    }
}
