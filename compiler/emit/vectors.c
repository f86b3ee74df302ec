/* Describes the calls of a vectorised loop to the templates. simd/simd.h gives its parameters. */
#include "emit/emitter.h"

/* How a template spells the arguments. In `operand`, both %s stand for its name. */
typedef struct Spelling {
    const char *count, *operand, *status, *deferred;
} Spelling;

static const Spelling WHOLE = {"count", "data_%s, step_%s", NULL, NULL};
static const Spelling RUN = {"length", "(char *)at_%s, step_%s", "(char *)status, sizeof *status",
                             "(char *)deferred, sizeof *deferred, UF_PATIENCE"};
static const Spelling BLOCK = {"UF_LANES", "(char *)v_%s, sizeof *v_%s",
                               "(char *)block_status, sizeof *block_status",
                               "(char *)block_deferred, sizeof *block_deferred, 0"};

static const char *call_of(Emitter *e, const Loop *loop, const VectorLoop *vectors,
                           const Value *operands, Spelling spelling)
{
    Strings arguments = {0};

    if (vectors->slots > 0)
        PUSH(arguments, "memo");
    PUSH(arguments, spelling.count);
    EACH(operand, operands->items)
        PUSH(arguments,
             format(spelling.operand, text_of(operand, "name"), text_of(operand, "name")));
    if (loop->status)
        PUSH(arguments, spelling.status);
    if (vectors->extra != NO_EXTRA)
        PUSH(arguments, vectors->extra == TAKES_DIVISORS ? "by" : spelling.deferred);
    return format("UF_FOR_ISA(isa, %s)(%s)", copies_name(e->names, vectors->function),
                  join(arguments, ", "));
}

void describe_vectors(Emitter *e, const Loop *loop, const VectorLoop *vectors, Value *value)
{
    const Value *operands = map_get(&value->fields, "operands");
    bool defers_effects = vectors->extra == DEFERS_EFFECTS;
    bool defers_long_loops = vectors->extra == DEFERS_LONG_LOOPS;
    bool is_in_runs = defers_long_loops || (loop->status && !defers_effects);
    Strings scalar_tests = {0};

    set_flag(value, "has_memo", vectors->slots > 0);
    set_flag(value, "defers_effects", defers_effects);
    if (!vectors->function)
        return;
    EACH(operand, loop->operands)
        if (operand.role & UF_READS)
            PUSH(scalar_tests,
                 format("step_%s == 0", text_of(operands->items.items[operand_at], "name")));
    set_number(value, "slots", vectors->slots);
    set_text(value, "has_scalar_operand", join(scalar_tests, " || "));
    set_flag(value, "defers_long_loops", defers_long_loops);
    set_flag(value, "is_in_runs", is_in_runs);
    set_flag(value, "is_direct", !is_in_runs && !defers_effects);
    set_text(value, "run", defers_long_loops ? "UF_DEFERRING_RUN" : "UF_LANES");
    if (!defers_effects)
        set_text(value, "vector_call",
                 call_of(e, loop, vectors, operands, is_in_runs ? RUN : WHOLE));
    set_text(value, "block_call", call_of(e, loop, vectors, operands, BLOCK));
}
