#include "passes/passes.h"

Symbols roots_of(const Program *program)
{
    Symbols roots = {0};

    EACH(loop, program->loops) {
        PUSH(roots, loop->function);
        if (loop->identity)
            PUSH(roots, loop->identity);
    }
    EACH(export, program->exports)
        PUSH(roots, export);
    return roots;
}

/* The other ufuncs go on, so that one run reports the faults of all. */
static void drop_faulty(Program *program)
{
    int kept = 0;

    EACH(loop, program->loops)
        if (!loop->annotation->is_faulty)
            program->loops.items[kept++] = loop;
    program->loops.count = kept;
}

bool run_passes(Program *program, unsigned targets, Diag *diag)
{
    merge_duplicates(program);
    analyse_uses(program);
    find_operands(program, diag);
    drop_faulty(program);
    group_loops(program, targets, diag);
    check_reach(program, diag);
    drop_faulty(program);
    warn_of_widening(program, diag);
    share_state(program, diag);
    keep_math_observable(program);

    Symbols reached = reachable(roots_of(program));
    EACH(symbol, reached) {
        lower_arithmetic(symbol);
        if (symbol->kind == SYM_FUNCTION && symbol->body)
            lower_scopes(symbol);
    }
    tidy_bools(program);
    EACH(loop, program->loops)
        choose_strategy(loop);
    EACH(ufunc, program->ufuncs)
        EACH(loop, ufunc->loops)
            if (loop->signature && !loop->annotation->is_faulty)
                specialise_gufunc(loop, ufunc->targets, diag);
    return diag->errors == 0;
}
